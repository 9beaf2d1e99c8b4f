export function warn(message: string): void {
  process.stderr.write(`warning: ${message}\n`);
}
