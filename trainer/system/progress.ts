import { Presets, SingleBar } from "cli-progress";

export function duration(seconds: number): string {
  const total = Math.round(seconds);
  if (total < 60) return `${total}s`;
  return total < 3600
    ? `${Math.floor(total / 60)}m ${total % 60}s`
    : `${Math.floor(total / 3600)}h ${Math.floor(total / 60) % 60}m`;
}

/** Where long work reports. */
export interface Reporter {
  /** Takes each line of progress. */
  readonly log: (line: string) => void;
  /** Whether to draw a progress bar on standard error. */
  readonly live: boolean;
}

/** A progress bar with the time left; in a log file, a line every half minute. */
export class Progress {
  private readonly bar = new SingleBar(
    { format: "{bar} {percentage}%  {status}", barsize: 24, clearOnComplete: true, linewrap: null },
    Presets.shades_classic,
  );
  private readonly began = performance.now();
  private lineAt = this.began;
  private left = "";

  /** `start` is the work that was done before this began. */
  constructor(
    private readonly reporter: Reporter,
    private readonly start = 0,
  ) {}

  update(done: number, total: number, describe: () => string): void {
    const now = performance.now();
    this.left = `${duration((((now - this.began) / 1000) * (total - done)) / (done - this.start))} left`;
    if (!this.reporter.live) {
      if (now - this.lineAt > 30_000) this.line(describe());
    } else if (this.bar.isActive) this.bar.update(done, { status: `${describe()}  ${this.left}` });
    else this.bar.start(total, done, { status: `${describe()}  ${this.left}` });
  }

  /** Writes a line that stays. */
  line(text: string): void {
    this.bar.stop();
    this.lineAt = performance.now();
    this.reporter.log(`${text}  ${this.left}`);
  }

  close(): void {
    this.bar.stop();
  }
}

/** Does `work` on some items at a time, with a bar. */
export async function inBatches<Item>(
  items: readonly Item[],
  size: number,
  reporter: Reporter,
  describe: (done: number) => string,
  work: (batch: Item[]) => Promise<void>,
): Promise<void> {
  const progress = new Progress(reporter);
  try {
    for (let at = 0; at < items.length; at += size) {
      await work(items.slice(at, at + size));
      const done = Math.min(items.length, at + size);
      progress.update(done, items.length, () => describe(done));
    }
  } finally {
    progress.close();
  }
}
