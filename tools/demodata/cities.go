package main

import (
	"bytes"
	"compress/gzip"
	"os"
)

// writeCities packs the list, without its line of headings.
func writeCities(source, output string) error {
	text, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	_, rows, _ := bytes.Cut(text, []byte("\n"))
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	_, _ = packer.Write(rows)                                       // a buffer takes every write
	_ = packer.Close()
	return writeFile(output, packed.Bytes())
}
