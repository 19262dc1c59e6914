package viewer

import (
	"cmp"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
	"gnomon/internal/tiling/wire"
	"gnomon/shadows"
)

// everyPipeline has changes to the default state that, with each technique, use every shader.
var everyPipeline = []string{
	"view=mask", "view=cascades", "view=maps", "view=texels", "view=frusta", "view=errors", noonMap[1:],
	"shadows.technique=psm&shadows.filter=hard", "shadows.technique=logpsm&shadows.filter=linear",
	"shadows.technique=sdsm&shadows.filter=pcss", "shadows.technique=volumes&shadows.filter=pcf4",
	"shadows.technique=raytraced&shadows.soft=true", "shadows.filter=vsm",
	"shadows.filter=vsm&shadows.prefilter=sat", "shadows.filter=vsm&shadows.prefilter=mipmap",
}

// bindingTypes has the types of binding that suit each kind of declaration in WGSL.
var bindingTypes = map[string][]gpu.BindingType{
	"<uniform>": {gpu.UniformBuffer}, "<storage>": {gpu.ReadOnlyBuffer}, "<storage, read_write>": {gpu.WritableBuffer},
	"texture_2d<f32>": {gpu.FloatTexture, gpu.UnfilterableTexture}, "texture_2d<u32>": {gpu.UintTexture},
	"texture_depth_2d": {gpu.DepthTexture}, "texture_depth_2d_array": {gpu.DepthTextureArray},
	"sampler": {gpu.FilteringSampler, gpu.NonFilteringSampler}, "sampler_comparison": {gpu.ComparisonSampler},
}

var bindingDeclaration = regexp.MustCompile(`@group\((\d)\) @binding\((\d+)\) var(<.*>)? (\w+): (.*);`)

// checkBindings expects a pipeline's layouts to hold all that its module declares, and with the right type.
func checkBindings(t *testing.T, d gpu.PipelineDescriptor) {
	declarations := bindingDeclaration.FindAllStringSubmatch(d.Shader.Source(), -1)
	if len(declarations) == 0 {
		t.Errorf("%s declares no binding", d.Shader.File)
	}
	for _, m := range declarations {
		group, _ := strconv.Atoi(m[1])
		binding, _ := strconv.Atoi(m[2])
		if group >= len(d.Layouts) || !slices.Contains(bindingTypes[cmp.Or(m[3], m[5])], d.Layouts[group][binding]) {
			t.Errorf("the layouts of %s do not suit its %s", d.Shader.File, m[4])
		}
	}
}

// WebKit refuses an override that an entry point never reads, and cannot compile a matrix read through a pointer.
// A gpu.PipelineDescriptor cannot give overrides, so its constants must all be written into the source.
func TestNoPipelineUsesWhatSafariRefuses(t *testing.T) {
	refused := regexp.MustCompile(`(?m)^\s*(@id.*)?override\b.*|let \w+ = &.*|ptr<(storage|uniform).*`)
	p := openPage(t, demoHandler(), street).withModel(t)
	var modules []string
	constants := map[string]bool{}
	p.device.OnPipeline = func(d gpu.PipelineDescriptor) {
		modules = append(modules, d.Shader.Source())
		checkBindings(t, d)
		for name := range d.Shader.Constants {
			constants[name] = true
		}
	}
	p.SetDevice(p.device)
	p.Resize(160, 90)
	p.settle(t)
	p.set(t, onTheStreet("a.glb"))
	p.set(t, state.Fields{"lights": []any{state.Fields{"lon": -122.4467, "lat": 37.77, "above": 6.0}}})
	defaults := p.state.Fields()
	queries := slices.Clone(everyPipeline)
	for _, technique := range shadows.Techniques() {
		queries = append(queries, "shadows.technique="+string(technique))
	}
	for _, query := range queries {
		p.visit(t, query)
		p.settle(t).set(t, defaults)
	}
	p.set(t, state.Fields{"plan": state.Fields{"url": "plan.png", "lon": -122.4467, "lat": 37.77}})
	p.plant(t, streetCorner, 40)
	p.visit(t, mountains)
	p.settle(t)

	all := strings.Join(modules, "\n")
	if found := refused.FindString(all); found != "" {
		t.Errorf("a shader has %q", found)
	}
	for name := range constants {
		if !strings.Contains(all, "\nconst "+name+": ") {
			t.Errorf("no shader declares the constant %s", name)
		}
	}
	files, _ := filepath.Glob("../../wgsl/*/*.wgsl")
	if len(files) == 0 {
		t.Fatal("there are no shaders")
	}
	for _, file := range files {
		source, _ := os.ReadFile(file)
		if firstLine, _, _ := strings.Cut(string(source), "\n"); !strings.Contains(all, firstLine) {
			t.Errorf("no pipeline was built from %s", file)
		}
	}
}

func TestNoSubmissionCastsMoreThanAMillionRays(t *testing.T) {
	const widthPx, heightPx = 2560, 1440
	for query, raysPerPx := range map[string]int{"": 1, "&shadows.soft=true": 32} {
		p := openPage(t, demoHandler(), orbit+"&shadows.technique=raytraced"+query)
		p.Resize(widthPx, heightPx)
		p.settle(t)
		var lit image.Rectangle
		litPx, rays := 0, map[int]int{}
		p.device.OnDraw = func(shader string, scissor image.Rectangle) {
			if shader == "view/shaded" {
				lit = lit.Union(scissor)
				litPx += scissor.Dx() * scissor.Dy()
				rays[p.device.Frames] += scissor.Dx() * scissor.Dy() * raysPerPx
			}
		}
		p.Draw()
		if lit != image.Rect(0, 0, widthPx, heightPx) || litPx != widthPx*heightPx {
			t.Errorf("the bands cover %v with %d pixels", lit, litPx)
		}
		for _, count := range rays {
			if count > 1<<20 {
				t.Fatalf("a submission casts %d rays", count)
			}
		}
	}
}

func TestManyLampsOverALargeModelAreDrawnInSeveralSubmissions(t *testing.T) {
	p := openPage(t, demoHandler(), street).withModel(t)
	lights := make([]any, state.MaxLights)
	for i := range lights {
		lights[i] = state.Fields{"lon": -122.4467, "lat": 37.77, "above": float64(3 + i)}
	}
	const triangles = 2_000_000
	large, _ := wire.DecodeMesh(p.models["a.glb"])
	large.Indices = make([]uint32, 3*triangles)
	large.Parts[0].IndexCount = 3 * triangles
	p.models["a.glb"] = wire.EncodeMesh(large)
	p.set(t, onTheStreet("a.glb")).set(t, state.Fields{"lights": lights})

	drawn := map[int]int{}
	p.device.OnDraw = func(shader string, _ image.Rectangle) {
		if shader == "shadow/casters_model" {
			drawn[p.device.Frames] += triangles
		}
	}
	total := p.renderer.Draw().Triangles
	for _, count := range drawn {
		if total < 32e6 || count > 17e6 {
			t.Fatalf("a submission draws %d of %d triangles", count, total)
		}
	}
}

func TestTheDefaultFrameIsOneSubmissionOnTheLargestCanvas(t *testing.T) {
	p := openPage(t, demoHandler(), mountains)
	p.Resize(2560, 1440)
	before := p.settle(t).device.Frames
	p.Draw()
	if p.device.Frames != before+1 {
		t.Errorf("%d submissions for %d triangles", p.device.Frames-before, p.drawn.Triangles)
	}
}
