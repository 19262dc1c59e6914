package gdal

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func TestAFullDiskFailsAVectorConversion(t *testing.T) {
	const full = "/dev/full"
	_, noGDAL := exec.LookPath("ogr2ogr")
	if _, err := os.Stat(full); err != nil || noGDAL != nil {
		t.Skip("it needs GDAL and", full)
	}
	err := writeFeatures(t.Context(), full, []string{`{"type":"Point","coordinates":[1,2]}`})
	if !errors.Is(err, syscall.ENOSPC) {
		t.Error(err)
	}
}
