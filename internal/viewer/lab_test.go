package viewer

import (
	"slices"
	"strings"
	"testing"

	. "gnomon/internal/fixture"
	"gnomon/internal/format/gltf"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
	"gnomon/internal/tiling/wire"
	"gnomon/scene"
)

func (p *page) set(t *testing.T, partial state.Fields) *page {
	t.Helper()
	next, err := p.State().Merged(partial)
	if err != nil {
		t.Fatal(err)
	}
	p.SetState(next)
	return p.settle(t)
}

func (p *page) withModel(t *testing.T) *page {
	file, _ := gltf.Parse(GLB(nil), nil)
	m, err := file.Model(nil, scene.Layout{})
	if err != nil {
		t.Fatal(err)
	}
	p.models = map[string][]byte{"a.glb": wire.EncodeMesh(m), "b.glb": wire.EncodeMesh(m)}
	return p
}

func onTheStreet(urls ...string) state.Fields {
	models := []any{}
	for _, url := range urls {
		models = append(models, state.Fields{"url": url, "lon": -122.4467, "lat": 37.77})
	}
	return state.Fields{"models": models}
}

func (p *page) urls() string {
	var urls []string
	for _, m := range p.state.Models {
		urls = append(urls, m.URL)
	}
	return strings.Join(urls, " ")
}

func (p *page) heldModels() int {
	all, _ := p.Viewer.models.Count()
	return all
}

// labelled counts the textures and buffers that are not a tile's.
func (p *page) labelled() (count int) {
	for _, descriptor := range p.device.Live {
		buffer, _ := descriptor.(gpu.BufferDescriptor)
		texture, _ := descriptor.(gpu.TextureDescriptor)
		if buffer.Label != "meshes" && (buffer.Label != "" || texture.Label != "" || buffer.Usage&gpu.Storage != 0) {
			count++
		}
	}
	return count
}

func TestWhatIsNoLongerUsedCostsTheDefaultFrameNothing(t *testing.T) {
	p := openPage(t, demoHandler(), street).withModel(t).settle(t)
	defaults, passes, objects, bytes := p.state.Fields(), p.wholePasses(t), p.labelled(), p.Stats()["shadowBytes"]
	for _, query := range []string{
		"shadows.technique=logpsm&shadows.filter=vsm", "shadows.technique=sdsm", "shadows.technique=volumes&compare.technique=raytraced&view=errors", "shadows.filter=pcss",
	} {
		p.set(t, onTheStreet("a.glb")).set(t, state.Fields{"lights": []any{state.Fields{"lon": -122.4467, "lat": 37.77, "above": 6.0}}})
		p.visit(t, query)
		if p.settle(t); slices.Equal(p.wholePasses(t), passes) || p.Stats()["lampBytes"] == 0 {
			t.Errorf("%s changed nothing", query)
		}
		if p.set(t, defaults); !slices.Equal(p.wholePasses(t), passes) || p.labelled() != objects || p.Stats()["shadowBytes"] != bytes || p.heldModels() > 0 {
			t.Errorf("after %s: %d objects for %d, and %v", query, p.labelled(), objects, p.Stats())
		}
	}
}

func TestABrokenModelIsNamedAndTheSceneStaysAsItWas(t *testing.T) {
	p := openPage(t, demoHandler(), street).withModel(t)
	if p.set(t, onTheStreet("a.glb", "gone.glb")); p.urls() != "a.glb" {
		t.Errorf("a page opens with %q", p.urls())
	}
	if p.set(t, onTheStreet("b.glb", "x/bad.glb?key=1")); p.urls() != "a.glb" || len(p.Frame.Proposal.Added.Clusters) != 1 {
		t.Errorf("a change leaves %q", p.urls())
	}
	if want := []string{"gone.glb was not added: it is broken.", "bad.glb was not added: it is broken."}; !slices.Equal(p.problems, want) {
		t.Error(p.problems)
	}

	var failures int
	for _, fields := range onTheStreet("bad.glb", "b.glb", "a.glb")["models"].([]any) {
		p.AddModel(fields, func(err error) {
			if err != nil {
				failures++
			}
		})
	}
	if p.settle(t); failures != 1 || p.urls() != "a.glb a.glb b.glb" || len(p.problems) != 2 {
		t.Errorf("%d failures leave %q", failures, p.urls())
	}
}

func TestAModelStandsOnTheGroundInFull(t *testing.T) {
	p := openPage(t, demoHandler(), roofs).withModel(t).set(t, onTheStreet("a.glb"))
	pose := p.state.Models[0].Pose(demoSite().World.Caster(t.Context()).GroundM)
	Near(t, "its distance from the ray caster's", p.Frame.Proposal.Added.Clusters[0].Features[0].Instance.Pose.Origin.Sub(pose.Origin).Len(), 0, 0.02)
}
