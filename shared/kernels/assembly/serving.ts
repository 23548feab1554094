// The module that ships in the worker.
export { forwardBackward, pathProbability } from "./crf";
export { crfTable, crfTableSize, crfWorkSize } from "./crf-table";
export { int8Product, packInt8 } from "./int8-product";
export { largest } from "./largest";
export { recur } from "./recurrence";
export { copyRows, embeddingBag, gatherRows, int8Bag, maxRows, poolInt8, sumRows } from "./rows";
export { softmax } from "./softmax";
export { viterbi } from "./viterbi";
