// Recordings for the tests: generated ones, and real ones where they are at hand.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./harness";

/** A stretch of a run: its seconds, metres a second and heart rate. */
type Stretch = [seconds: number, speed: number, heartRate: number];

/** Writes a run as TCX, with a lap for each list of stretches, and returns its path. */
export function run(name: string, laps: Stretch[][]): string {
  const clock = (second: number): string => new Date(Date.UTC(2026, 2, 1, 8, 0, second)).toISOString();
  let [second, metres] = [0, 0];
  const point = (speed: number, heartRate: number): string =>
    `<Trackpoint><Time>${clock(second)}</Time><DistanceMeters>${metres}</DistanceMeters>` +
    `<HeartRateBpm><Value>${heartRate + (second % 3) - 1}</Value></HeartRateBpm>` +
    `<Extensions><TPX><Speed>${speed}</Speed></TPX></Extensions></Trackpoint>`;
  const written = laps.map((stretches) => {
    const [began, from] = [second, metres];
    let track = second === 0 ? point(stretches[0]?.[1] ?? 0, stretches[0]?.[2] ?? 0) : "";
    for (const [seconds, speed, heartRate] of stretches) {
      for (let i = 0; i < seconds; i++) {
        second += 1;
        metres += speed;
        track += point(speed, heartRate);
      }
    }
    const time = `<TotalTimeSeconds>${second - began}</TotalTimeSeconds>`;
    const distance = `<DistanceMeters>${metres - from}</DistanceMeters>`;
    return `<Lap StartTime="${clock(began)}">${time}${distance}<Track>${track}</Track></Lap>`;
  });
  const path = join(scratch, `${name}.tcx`);
  const activity = `<Activity Sport="Running"><Id>${clock(0)}</Id>${written.join("")}</Activity>`;
  writeFileSync(path, `<TrainingCenterDatabase><Activities>${activity}</Activities></TrainingCenterDatabase>`);
  return path;
}

/** Returns a device's file from the folder "shared" beside the checkout, or nothing without that folder. */
export function recorded(name: string): string[] {
  const path = join(import.meta.dirname, "../../../../../shared/data/files", name);
  return existsSync(path) ? [path] : [];
}
