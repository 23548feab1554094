/** Set by the build: 1 in the trainer's module, and 0 in the one that serves. */
declare const TRAINING: i32;
