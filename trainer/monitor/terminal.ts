import { whole } from "../report/terminal.ts";
import { type EpochRecord, formatScore, mainScoreOf, type StepRecord } from "../training/history.ts";
import type { Watcher } from "../training/loop.ts";
import type { Progress } from "./progress.ts";

/** A line for each epoch, and between them the progress bar. */
export class Terminal implements Watcher {
  private last: StepRecord | undefined;

  constructor(
    private readonly bar: Progress,
    private readonly epochs: number,
  ) {}

  progress(step: number, steps: number, epoch: number, loss: number, tokensPerSecond: number): void {
    this.bar.update(step, steps, () => this.summary(epoch, loss, tokensPerSecond));
  }

  recordSteps(record: StepRecord): void {
    this.last = record;
  }

  recordEpoch({ epoch, scores }: EpochRecord, isBest: boolean): void {
    const name = mainScoreOf(scores);
    const { loss, tokensPerSecond } = this.last as StepRecord;
    const score = `dev ${name} ${formatScore(name, scores[name])}${isBest ? " *" : "  "}`;
    this.bar.line(`${this.summary(epoch, loss, tokensPerSecond)}  ${score}`);
  }

  private summary(epoch: number, loss: number, tokensPerSecond: number): string {
    return `epoch ${String(epoch).padStart(String(this.epochs).length)}/${this.epochs}  loss ${loss.toFixed(4)}  ${whole(Math.round(tokensPerSecond))} tokens/s`;
  }
}
