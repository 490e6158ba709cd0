package fitfile

// crcOfByte is the table of FIT's checksum, CRC-16/ARC. The library's goes by half bytes, at twice the cost.
var crcOfByte = func() (table [256]uint16) {
	const polynomial = 0xA001
	for b := range table {
		crc := uint16(b)
		for range 8 {
			crc = crc>>1 ^ polynomial*(crc&1)
		}
		table[b] = crc
	}
	return table
}()

// checksum is 0 for bytes that end in their own CRC.
func checksum(data []byte) (crc uint16) {
	for _, b := range data {
		crc = crc>>8 ^ crcOfByte[byte(crc)^b]
	}
	return crc
}
