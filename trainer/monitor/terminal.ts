import { Presets, SingleBar } from "cli-progress";
import { whole } from "../report/terminal.ts";
import { type EpochRecord, formatScore, mainScoreOf, type StepRecord } from "../training/history.ts";
import type { Watcher } from "../training/loop.ts";

function duration(seconds: number): string {
  const total = Math.round(seconds);
  if (total < 60) return `${total}s`;
  return total < 3600
    ? `${Math.floor(total / 60)}m ${total % 60}s`
    : `${Math.floor(total / 3600)}h ${Math.floor(total / 60) % 60}m`;
}

/** A line for each epoch, and between them a progress bar; in a log file, the bar is a line every half minute. */
export class Terminal implements Watcher {
  private readonly bar = new SingleBar(
    { format: "{bar} {percentage}%  {status}", barsize: 24, clearOnComplete: true, linewrap: null },
    Presets.shades_classic,
  );
  private readonly began = performance.now();
  private firstStep: number | undefined;
  private lineAt = this.began;
  private left = "";
  private last: StepRecord | undefined;

  constructor(
    private readonly log: (line: string) => void,
    private readonly epochs: number,
    private readonly live: boolean,
  ) {}

  progress(step: number, steps: number, epoch: number, loss: number, tokensPerSecond: number): void {
    const now = performance.now();
    this.firstStep ??= step - 1;
    this.left = `${duration((((now - this.began) / 1000) * (steps - step)) / (step - this.firstStep))} left`;
    const status = (): string => `${this.summary(epoch, loss, tokensPerSecond)}  ${this.left}`;
    if (this.live && this.bar.isActive) this.bar.update(step, { status: status() });
    else if (this.live) this.bar.start(steps, step, { status: status() });
    else if (now - this.lineAt > 30_000) this.line(status());
  }

  recordSteps(record: StepRecord): void {
    this.last = record;
  }

  recordEpoch({ epoch, scores }: EpochRecord, isBest: boolean): void {
    const name = mainScoreOf(scores);
    const { loss, tokensPerSecond } = this.last as StepRecord;
    const score = `dev ${name} ${formatScore(name, scores[name])}${isBest ? " *" : "  "}`;
    this.line(`${this.summary(epoch, loss, tokensPerSecond)}  ${score}  ${this.left}`);
  }

  close(): void {
    this.bar.stop();
  }

  private summary(epoch: number, loss: number, tokensPerSecond: number): string {
    return `epoch ${String(epoch).padStart(String(this.epochs).length)}/${this.epochs}  loss ${loss.toFixed(4)}  ${whole(Math.round(tokensPerSecond))} tokens/s`;
  }

  private line(text: string): void {
    this.bar.stop();
    this.lineAt = performance.now();
    this.log(text);
  }
}
