package shadows

import "github.com/go-gl/mathgl/mgl64"

// Technique names a way to find what the sun reaches. docs/shadows.md compares them.
type Technique string

// descriptors lists the techniques, with the default first.
var descriptors = []*Descriptor{&csm, &single, &psm, &lispsm, &logpsm, &sdsm, &volumes, &raytraced}

// Techniques returns the name of every technique.
func Techniques() (names []Technique) {
	for _, d := range descriptors {
		names = append(names, d.Name)
	}
	return names
}

// Descriptor returns what defines the technique. An unknown name gets the default's.
func (t Technique) Descriptor() *Descriptor {
	for _, d := range descriptors {
		if d.Name == t {
			return d
		}
	}
	return descriptors[0]
}

// Descriptor is all that sets one technique apart. The fit, the renderer and the rules of the settings read it, and
// none of them goes by the name.
type Descriptor struct {
	Name Technique
	// Layout also decides which settings the technique reads: NoMaps reads none of the maps', and OneMap and Warped
	// none of the splits'.
	Layout Layout
	// Warp returns the map of the layout Warped, before it is focused. It is given the outline of the receivers in
	// light space, measured from the eye, and their view depths.
	Warp    func(setup *CascadeSetup, body []mgl64.Vec2, depths Range) Warp
	Casters CasterForm
	// Sweeps says that the terrain may cast through horizon maps.
	Sweeps bool
	// TracesRays says that each pixel traces a shadow ray, or many with Settings.Soft.
	TracesRays bool
	// Conflict, if there is one, names a setting whose value the technique cannot work with, and says why.
	Conflict func(*Settings) (setting, reason string)

	// Passes run in this order, between the G-buffer pass and the lighting pass.
	Passes []Pass
	// The lighting pass links wgsl/shadow/technique_SHADER.wgsl, and reads maps through warp_WARPSHADER.wgsl.
	Shader, WarpShader string
}

// Layout says what shadow maps a technique has.
type Layout int

const (
	// Cascaded has an orthographic map for each split of the view.
	Cascaded Layout = iota
	// OneMap has one orthographic map.
	OneMap
	// Warped has one map whose texels grow with view depth. Its cascades only select the casters.
	Warped
	// FittedOnGPU has a map for each split, fitted by a compute pass. Its cascades only select the casters.
	FittedOnGPU
	// NoMaps has cascades only to select the casters.
	NoMaps
)

// CasterForm says which casters a technique needs as bounding volume hierarchies.
type CasterForm int

const (
	// Meshes needs none: every caster is drawn.
	Meshes CasterForm = iota
	// ModelBVHs needs those of instanced meshes.
	ModelBVHs
	// AllBVHs needs those of buildings too. Only the ground and alpha-tested triangles are drawn into any maps.
	AllBVHs
)

// Pass names some work that a renderer does on the GPU.
type Pass string

// DrawMaps rasterises the casters into each map.
const DrawMaps Pass = "draw maps"
