package viewer

import (
	"errors"
	"strings"
	"testing"

	. "gnomon/internal/fixture"
	"gnomon/internal/format/gltf"
	"gnomon/internal/state"
	"gnomon/internal/tiling/wire"
	"gnomon/internal/viewer/assets"
	"gnomon/scene"
)

const noonMap = "&view=hours&study.start=12:00&study.end=12:10"

func (p *page) mapIsIncomplete() bool { return p.Stats()["hours"].(state.Fields)["incomplete"].(bool) }

func TestAMapSaysWhenCastersDidNotFitInTheCache(t *testing.T) {
	roomy := openPage(t, demoHandler(), roofs+noonMap).settle(t)
	if roomy.mapIsIncomplete() || roomy.Stats()["tilesLeftOut"] != 0 {
		t.Errorf("with room, the stats are %v", roomy.Stats())
	}
	p := openPage(t, demoHandler(), roofs+noonMap)
	p.setDevice(p.device, 4<<20)
	if p.settle(t); !p.mapIsIncomplete() || p.Stats()["tilesLeftOut"] == 0 {
		t.Errorf("with none, the stats are %v", p.Stats())
	}
}

func TestAnImplausibleModelIsReportedAndKeptUntilItIsSettled(t *testing.T) {
	p := openPage(t, demoHandler(), street+noonMap).withModel(t)
	file, _ := gltf.Parse(GLB(nil, `"nodes": [{"mesh": 0, "translation": [121800, 0, -487000]}]`), nil)
	far, _ := file.Model(nil, scene.Layout{})
	p.models["far.glb"] = wire.EncodeMesh(far)
	fields := onTheStreet("a.glb", "far.glb")
	p.set(t, fields)
	if p.urls() != "a.glb far.glb" || len(p.Frame.Proposal.Added.Clusters) != 1 || !p.mapIsIncomplete() {
		t.Errorf("the state has %q, and %d are shown", p.urls(), len(p.Frame.Proposal.Added.Clusters))
	}
	if len(p.problems) != 1 || !strings.Contains(p.problems[0], "far.glb is not shown: it lies 502.0 km from its origin") {
		t.Error(p.problems)
	}
	entry := fields["models"].([]any)[1].(state.Fields)
	var added error
	p.AddModel(entry, func(err error) { added = err })
	if _, is := errors.AsType[assets.ImplausibleError](added); !is {
		t.Errorf("adding it gives %v", added)
	}
	entry["origin"] = "file"
	if p.set(t, fields); len(p.Frame.Proposal.Added.Clusters) != 2 || p.mapIsIncomplete() || len(p.problems) > 0 {
		t.Errorf("once it is settled, %d are shown, with %q", len(p.Frame.Proposal.Added.Clusters), p.problems)
	}
}
