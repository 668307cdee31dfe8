import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** The library's own guess colours every CI run, even one whose report goes to a file. */
export function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { FORCE_COLOR = '', NO_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR === '' ? stream.isTTY === true && TERM !== 'dumb' : FORCE_COLOR !== '0';
  return picocolors.createColors(wanted && !NO_COLOR);
}

/** Fails if the text is lost, as on a full disk, but not if the reader has seen enough. */
export function print(stream: NodeJS.WriteStream, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    stream.write(text, (error?: NodeJS.ErrnoException | null) =>
      error && error.code !== 'EPIPE' ? reject(error) : resolve(),
    );
  });
}

export function asLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}
