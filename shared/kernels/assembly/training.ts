// The trainer's module. It runs inside TensorFlow.js's memory, so it may have no static data and may not allocate.
export { adam } from "./adam";
export { gruGradient, lstmGradient } from "./cell-gradients";
export { cellStep } from "./cells";
export { crfTable, crfTableSize, crfWorkSize } from "./crf-table";
export { floatProduct, int16Product, packFloat, transpose } from "./float-product";
export { packInt16, roundedSize, roundRows } from "./int16-rounding";
export { crfLoss, crossEntropy } from "./losses";
export { nearest } from "./nearest";
export { copyRows, embeddingBag, maxRows, sumOfSquares, sumRows } from "./rows";
export { attention, attentionGradient, gelu, layerNorm, layerNormGradient } from "./transformer";
