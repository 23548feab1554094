// The module that ships in the worker.
export { gruStep, lstmStep } from "./cells";
export { crfTable, forwardBackward, pathProbability, viterbi } from "./crf";
export { sumFeatures } from "./embedding";
export { int8Product, packInt8 } from "./int8-product";
export { maxRows } from "./rows";
export { softmax } from "./softmax";
