package demo

import (
	"io/fs"
	"testing"
)

func TestTheDemoIsTwelveMegabytesAtMost(t *testing.T) {
	total := int64(0)
	err := fs.WalkDir(files, ".", func(_ string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		total += info.Size()
		return err
	})
	if err != nil || total > 12e6 {
		t.Errorf("%d bytes (%v)", total, err)
	}
}
