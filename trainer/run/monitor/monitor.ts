import { basename, join } from "node:path";
import { commit, stage } from "../../system/files.ts";
import type { EpochRecord, History, StepRecord } from "../history.ts";
import type { Watcher } from "../loop.ts";
import { curvesPage, type Ending, type FinalReport } from "./curves.ts";
import { EventFile } from "./tensorboard.ts";
import type { Terminal } from "./terminal.ts";

/** Shows a run in the terminal, in TensorBoard and on a page of its own. */
export class Monitor implements Watcher {
  readonly page: string;
  readonly progress: Watcher["progress"];
  private readonly events: EventFile;
  private ending: Ending | undefined;

  constructor(
    private readonly folder: string,
    private readonly history: History,
    private readonly terminal: Terminal,
  ) {
    this.page = join(folder, "report.html");
    this.events = new EventFile(folder, history);
    this.progress = terminal.progress.bind(terminal);
    this.writePage();
  }

  recordSteps(record: StepRecord): void {
    this.terminal.recordSteps(record);
    this.events.add(record);
  }

  recordEpoch(record: EpochRecord, isBest: boolean): void {
    this.terminal.recordEpoch(record, isBest);
    this.events.add(record);
    this.writePage();
  }

  recordEnding(ending: Ending): void {
    this.ending = ending;
    this.writePage();
  }

  writePage(report?: FinalReport): void {
    const title = `Training ${basename(this.folder, ".run")}`;
    commit([stage(this.page, curvesPage(title, this.history, this.ending, report))]);
  }
}
