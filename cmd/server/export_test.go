package main

import (
	"strings"
	"testing"
)

func TestOnlyVectorTilesThatAreNamedAreExported(t *testing.T) {
	export := exportCommand{dataFlags: dataFlags{Online: true}}
	if err := export.checkTerms(); err == nil || !strings.Contains(err.Error(), "--online-vectors") {
		t.Error(err)
	}
	export.OnlineVectors = "http://127.0.0.1:1/planet"
	if err := export.checkTerms(); err != nil {
		t.Error(err)
	}
}
