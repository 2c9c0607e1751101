// Unpacks a file of the catalogue. The platform does it, so that the small worker needs no code for it.

/** Takes zlib's format, and rejects what is damaged. */
export async function inflate(packed: BufferSource): Promise<ArrayBuffer> {
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(unpacked).arrayBuffer();
}
