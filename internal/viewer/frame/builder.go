// Package frame builds a frame on the CPU: what the camera sees, the cascades that fit that, and what casts into them.
package frame

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/internal/viewer/stream"
	"gnomon/scene"
)

const (
	// A slope's hours depend on detail too fine to see, so a map of hours has the detail of a canvas this wide.
	accumulationDetailPx = 3840
	framesBetweenPrunes  = 120
)

// Imagery says where the server has images.
type Imagery struct {
	// EarthZoom is the last zoom of the whole Earth's picture.
	EarthZoom int
	Overlay   globe.Extents
}

// Builder holds the last frame that it built. Building one asks the streamer for the tiles that it lacks.
type Builder struct {
	render.Frame
	// Camera is the view that the frame was built for.
	Camera terrain.CameraView
	// snapped stands for that and every camera close to it. What is selected and fitted for it outlasts small moves.
	snapped terrain.CameraView
	// Proposal is nil until the first frame on a device.
	Proposal *scene.Applied
	Detail   Detail

	imagery  Imagery
	renderer *render.Renderer
	streamer *stream.Streamer
	terrain  *terrain.Quadtree // nil while there is no device
	site     scene.Site
	tilesets []scene.Tileset

	unsorted         []render.SelectedCluster
	framesSincePrune int
}

// Input is what a frame is built from.
type Input struct {
	State             *state.State
	WidthPx, HeightPx int
	Mode              state.ViewMode
	Phase             scene.Phase
	// Instant is the state's, or that of a sample of a map of hours.
	Instant time.Time
	// Meshes has the mesh of each of the state's models, or nil.
	Meshes []*scene.Mesh
	// Plan is the state's site plan, once that has loaded.
	Plan *render.PlanTexture
	// Accumulates says that the frame is a sample of a map of hours, with its sun at ToSun.
	Accumulates bool
	ToSun       mgl64.Vec3
}

// NewBuilder returns a builder that has no device yet.
func NewBuilder(imagery Imagery) *Builder { return &Builder{imagery: imagery} }

// SetDevice starts afresh with a device's renderer and streamer, which are nil if the device is lost.
func (b *Builder) SetDevice(renderer *render.Renderer, streamer *stream.Streamer) {
	*b = Builder{
		Frame: render.Frame{Outlines: b.Outlines}, Camera: b.Camera,
		imagery: b.imagery, renderer: renderer, streamer: streamer,
	}
	if streamer != nil {
		b.terrain = terrain.NewQuadtree(streamer)
		b.site = scene.Site{Tiles: streamer.Tile, GroundM: b.FinalGroundM}
	}
}

// Build makes the frame, and ends the streamer's. The caller begins that, since it may need the ground first.
func (b *Builder) Build(in Input) {
	s := in.State
	b.View = &b.Camera.View
	b.WidthPx, b.HeightPx = in.WidthPx, in.HeightPx
	b.Mode = in.Mode
	b.Divider = s.Divider

	camera, groundM := b.KeepAboveGround(&s.Camera)
	view := globe.NewView(camera, s.FOV, in.WidthPx, in.HeightPx)
	b.Camera = terrain.CameraView{View: view, GroundM: groundM, Overlay: b.imagery.Overlay}
	if in.Accumulates {
		b.Camera.DetailSlope = view.SpanSlope / accumulationDetailPx
	}
	b.snapped = b.Camera
	b.snapped.View = b.Camera.Snapped(snapStepM(camera.Height - groundM))
	b.streamer.Focus = globe.Place{Lon: camera.Lon, Lat: camera.Lat, Height: camera.Height - groundM}

	b.applyProposal(&s.Proposal, in.Meshes)
	b.Plan.Texture = in.Plan
	if plan := s.Plan; plan != nil {
		b.Plan.Plan = *plan
		b.Plan.Centre = globe.Place{Lon: plan.Lon, Lat: plan.Lat, Height: b.GroundM(plan.Lon, plan.Lat)}
	}
	b.Day = scene.YearDayAt(in.Instant, camera.Lon)
	b.selectVisible(in.Phase)
	b.buildShadowViews(&in)
	b.buildLamps(&in)

	b.framesSincePrune++
	if b.streamer.EndFrame() || b.framesSincePrune >= framesBetweenPrunes {
		b.terrain.Prune()
		b.framesSincePrune = 0
	}
	b.Detail.adjust(b.streamer, camera)
}

// snapStepM returns a power of two that moves the nearest ground by up to twenty pixels. Its limit keeps a sun that is
// placed by its angles within 0.002° of them.
func snapStepM(aboveGroundM float64) float64 {
	const heightShare, maxStepM = 1.0 / 48, 256
	_, exponent := math.Frexp(min(heightShare*aboveGroundM, maxStepM))
	return math.Ldexp(0.5, exponent)
}

// applyProposal keeps both phases on the GPU, since a map of hours lost switches between them on every frame.
func (b *Builder) applyProposal(proposal *scene.Proposal, meshes []*scene.Mesh) {
	b.site.Meshes = meshes
	last := b.Proposal
	b.Proposal = proposal.Apply(b.site, last)
	if b.Proposal == last {
		return
	}
	b.tilesets = b.Proposal.Tilesets(b.site.Tiles)
	// New tiles are added before old ones are removed, so that a mesh which both use stays on the GPU.
	before, after := last.Tiles(), b.Proposal.Tiles()
	for _, tile := range after {
		if !slices.Contains(before, tile) {
			b.renderer.AddTile(tile)
		}
	}
	for _, tile := range before {
		if !slices.Contains(after, tile) {
			b.renderer.RemoveTile(tile)
		}
	}
}

func (b *Builder) selectVisible(phase scene.Phase) {
	camera := &b.snapped
	b.Visible.Clear()
	b.terrain.Select(camera, b.Visible.Patches[:1])
	patches := b.Visible.Patches[0]
	// Nearest first, so that hidden ground fails the depth test before it is shaded.
	slices.SortFunc(patches, func(a, b terrain.Selected) int { return cmp.Compare(a.DistanceM, b.DistanceM) })
	b.Imagery = b.Imagery[:0]
	b.Overlays = b.Overlays[:0]
	for _, selected := range patches {
		b.addImagery(selected.Patch.Address)
	}
	seen := func(bounds *scene.Bounds, errorM float64, views globe.ViewMask) globe.ViewMask {
		return views.If(camera.Sees(&bounds.Box) && b.isLargeEnough(&bounds.Box, errorM))
	}
	b.selectClusters(&b.Visible, 1, phase, seen, func(*scene.Cluster) bool { return true })
	b.sortClusters()
}

// sortClusters puts the nearer first, for the depth test's sake. It goes only by factors of four in distance, since
// neighbours that stay in order make one draw.
func (b *Builder) sortClusters() {
	const nearM = 40
	b.unsorted = append(b.unsorted[:0], b.Visible.Clusters[0]...)
	sorted := b.Visible.Clusters[0][:0]
	for limitM := float64(nearM); len(b.unsorted) > 0; limitM *= 4 {
		b.unsorted = slices.DeleteFunc(b.unsorted, func(cluster render.SelectedCluster) bool {
			if cluster.Box.DistanceM(&b.snapped.Eye) > limitM {
				return false
			}
			sorted = append(sorted, cluster)
			return true
		})
	}
}

func (b *Builder) addImagery(patch globe.Address) {
	var earth globe.Address // the polar caps take their colour from the root
	if patch.Face == globe.Mercator {
		earth = patch.Ancestor(min(max(patch.Z-1, 0), b.imagery.EarthZoom))
	}
	var overlay *render.Texture
	if zoom := b.imagery.Overlay.ZoomFor(patch, patch.Z); zoom >= 0 {
		overlay = b.streamer.Overlay(patch.Ancestor(zoom))
	}
	b.Imagery = append(b.Imagery, b.streamer.Imagery(earth))
	b.Overlays = append(b.Overlays, overlay)
}

// visibleToM is the distance beyond which a geometric error is too small to see.
func (b *Builder) visibleToM(errorM float64) float64 {
	return errorM / (b.Detail.minFeaturePx() * b.Camera.DetailSlope)
}

// isLargeEnough reports whether a geometric error in a box would show from the eye.
func (b *Builder) isLargeEnough(box *globe.Box, errorM float64) bool {
	return box.DistanceM(&b.snapped.Eye) <= b.visibleToM(errorM)
}

// selector is a scene.Traversal's Select.
type selector = func(bounds *scene.Bounds, errorM float64, views globe.ViewMask) globe.ViewMask

// selectClusters adds to a selection the clusters that some views need, and that keep accepts.
func (b *Builder) selectClusters(
	selection *render.Selection, views int, phase scene.Phase, needs selector, keep func(*scene.Cluster) bool,
) {
	visit := func(tile *scene.Tile, index int, needing globe.ViewMask) {
		selected := render.SelectedCluster{Cluster: &tile.Clusters[index], Tile: tile, Index: index}
		for rest := needing.If(keep(selected.Cluster)); rest != 0; rest &= rest - 1 {
			list := &selection.Clusters[rest.First()]
			*list = append(*list, selected)
		}
	}
	// What is seen casts at the level that it is drawn at. Any other would shade it in patches.
	refines := func(tile *scene.Tile, views globe.ViewMask) globe.ViewMask {
		if b.snapped.Sees(&tile.Box) {
			return views.If(b.isLargeEnough(&tile.Box, tile.GeometricErrorM))
		}
		return needs(&tile.Bounds, tile.GeometricErrorM, views)
	}
	traversal := scene.Traversal{Phase: phase, Select: needs, Refines: refines, Visit: visit}
	for _, tiles := range b.tilesets {
		traversal.Run(tiles, 1<<views-1)
	}
}
