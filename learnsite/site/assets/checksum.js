// The checksum by which a site names things that it need not spell out.
const CRC_POLYNOMIAL = 0xedb88320;

/**
 * Return the CRC-32 of a text in UTF-8.
 * @param {string} text
 */
export function checksum(text) {
  let crc = -1;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
  }
  return ~crc >>> 0;
}
