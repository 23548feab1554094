import { Argument, type Command } from "commander";
import { PACKAGES, setUp } from "../../trainer/backends/setup/install.ts";

/** The build that tfjs-node-gpu's own install step would fetch. */
const LIBTENSORFLOW =
  "https://storage.googleapis.com/tensorflow/libtensorflow/libtensorflow-gpu-linux-x86_64-2.9.1.tar.gz";

export function define(command: Command): void {
  const backends = new Argument("[backends...]", "by default, those that suit this machine");
  command
    .addArgument(backends.choices(Object.keys(PACKAGES)))
    .option("--cpu", "install builds that need no GPU, for testing")
    .option("--libtensorflow <url>", "the archive of TensorFlow's C library", LIBTENSORFLOW)
    .action(async (asked, options) => {
      await setUp(asked, options);
      if (options.cpu) return;
      const { selectBackend } = await import("../../trainer/backends/select.ts");
      console.log(`Training will use ${(await selectBackend("auto")).description}`);
    });
}
