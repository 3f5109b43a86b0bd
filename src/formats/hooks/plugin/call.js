import { execFile } from "node:child_process";

// What dawnwatch has to say to an agent that is about to stop. Any failure lets it stop.
const objection = (call) =>
  new Promise((resolve) => {
    const child = execFile(PROGRAM, ["hook", "stop"], { timeout: 60000 }, (_, output) => {
      try {
        resolve(JSON.parse(output).reason);
      } catch {
        resolve(undefined);
      }
    });
    child.stdin.on("error", () => {}).end(JSON.stringify(call));
  });
