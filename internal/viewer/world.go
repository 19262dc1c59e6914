package viewer

import (
	"unsafe"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/render"
	"gnomon/internal/render/gpu"
	"gnomon/raycast/bvh"
	"gnomon/scene"
)

// What each stream may hold. docs/performance.md adds up the budget.
const (
	gridBudgetBytes     = 68 << 20
	buildingBudgetBytes = 48 << 20
	pictureBudgetBytes  = 12 << 20
	overlayBudgetBytes  = 40 << 20
	solidBudgetBytes    = 160 << 20
	lotBudgetBytes      = 64 << 20

	framesBetweenPrunes = 120
)

// world is the data that has been streamed onto one device.
type world struct {
	renderer *render.Renderer
	terrain  *terrain.Quadtree

	grids              *stream[*terrain.HeightGrid]
	districts          *stream[*district]
	pictures, overlays *stream[*render.Picture]
	// solids has buildings again, for the techniques that cannot use their meshes.
	solids *stream[bvh.Instance]
	// lots has them as footprints, where there are edits.
	lots    *stream[*scene.District]
	streams [6]anyStream
	edited  edited
	plan    planFile
	imagery Imagery

	framesSincePrune int
}

type anyStream interface {
	beginFrame()
	endFrame() (dropped bool)
	receive(nowMs float64, timeLeftMs func() float64) (useful bool)
	request(nowMs float64, report *progress)
}

// district is a tile of buildings whose mesh has gone to the GPU.
type district struct {
	links     []scene.Link
	blocks    []scene.Block
	buildings *render.Buildings
}

func newWorld(host Host, device gpu.Device, imagery Imagery) *world {
	w := &world{renderer: render.New(device), imagery: imagery}
	w.terrain = terrain.NewQuadtree(w)
	wake := func() { host.Wake(0) }
	removeDistrict := func(d *district) { w.renderer.RemoveBuildings(d.buildings) }
	w.grids = newStream(gridBudgetBytes, func(*terrain.HeightGrid) {}, wake, fetcher(host.Fetch, "elevation", decodeGrid))
	w.districts = newStream(buildingBudgetBytes, removeDistrict, wake, fetcher(host.Fetch, "buildings", w.decodeDistrict))
	w.pictures = newStream(pictureBudgetBytes, w.renderer.RemovePicture, wake, fetcher(host.FetchImage, "imagery", w.decodePicture))
	w.overlays = newStream(overlayBudgetBytes, w.renderer.RemovePicture, wake, fetcher(host.FetchImage, "overlay", w.decodePicture))
	w.solids = newStream(solidBudgetBytes, func(bvh.Instance) {}, wake, fetcher(host.Fetch, "solids", decodeSolid))
	w.lots = newStream(lotBudgetBytes, func(*scene.District) {}, wake, fetcher(host.Fetch, "lots", decodeLots))
	w.streams = [...]anyStream{w.grids, w.districts, w.pictures, w.solids, w.lots, w.overlays}
	return w
}

func fetcher[Body, T any](fetch func(string, func(Body, error)), name string, decode func(globe.Address, Body) (T, int, error)) func(globe.Address, func(decoder[T])) {
	return func(tile globe.Address, done func(decoder[T])) {
		fetch("tiles/"+name+"/"+tile.String(), func(body Body, err error) {
			done(func() (none T, _ int, _ error) {
				if err != nil {
					return none, 0, err
				}
				return decode(tile, body)
			})
		})
	}
}

func decodeGrid(tile globe.Address, body []byte) (*terrain.HeightGrid, int, error) {
	grid, err := terrain.DecodeHeightGrid(tile, body)
	if err != nil {
		return nil, 0, err
	}
	return grid, grid.Bytes(), nil
}

func decodeSolid(_ globe.Address, body []byte) (bvh.Instance, int, error) {
	placed, err := bvh.Decode(body)
	return placed, len(body), err
}

func decodeLots(address globe.Address, body []byte) (*scene.District, int, error) {
	lots, err := scene.DecodeLots(address, body)
	return lots, 3 * len(body), err
}

func (w *world) addDistrict(address globe.Address, tile *scene.Tile) *district {
	return &district{tile.Links, tile.Blocks, w.renderer.AddBuildings(address, tile)}
}

func (w *world) decodeDistrict(address globe.Address, body []byte) (*district, int, error) {
	tile, err := scene.DecodeTile(address, body)
	if err != nil {
		return nil, 0, err
	}
	d := w.addDistrict(address, tile)
	bytes := (len(d.links) + len(d.blocks)) * int(unsafe.Sizeof(scene.Link{}))
	if d.buildings != nil {
		bytes += d.buildings.Bytes()
	}
	return d, bytes, nil
}

func (w *world) decodePicture(tile globe.Address, image gpu.Handle) (*render.Picture, int, error) {
	return w.renderer.AddPicture(tile, image), render.PictureBytes, nil
}

// Grid implements globe.GridSource.
func (w *world) Grid(tile globe.Address) *terrain.HeightGrid {
	grid, _ := w.grids.get(tile)
	return grid
}

// picture returns the imagery for a patch, or the nearest ancestor of it that is here.
func (w *world) picture(patch *terrain.Patch) *render.Picture {
	tile := globe.Address{}
	if patch.Address.Face == globe.Mercator {
		tile = patch.Address.Ancestor(min(max(patch.Address.Z-1, 0), w.imagery.EarthZoom))
	}
	for zoom := tile.Z; zoom >= 0; zoom-- {
		if picture, held := w.pictures.get(tile.Ancestor(zoom)); held {
			return picture
		}
	}
	return nil
}

// overlay returns what lies over the Earth's picture on a patch, or nil. An ancestor stands in only if it is already here.
func (w *world) overlay(patch *terrain.Patch) *render.Picture {
	zoom := w.imagery.Overlay.ZoomFor(patch.Address, patch.Address.Z)
	if zoom < 0 {
		return nil
	}
	picture, held := w.overlays.get(patch.Address.Ancestor(zoom))
	for ; !held && zoom > 0; zoom-- {
		picture, held = w.overlays.cache.Get(patch.Address.Ancestor(zoom - 1).Key())
	}
	return picture
}

// missing names the kinds of data that are wanted and failing.
func (w *world) missing() (names []any) {
	for _, kind := range []struct {
		name   string
		failed int
	}{
		{"terrain", len(w.grids.failures)}, {"buildings", len(w.districts.failures) + len(w.solids.failures) + len(w.lots.failures)}, {"imagery", len(w.pictures.failures) + len(w.overlays.failures)},
	} {
		if kind.failed > 0 {
			names = append(names, kind.name)
		}
	}
	return names
}

// tilesLeftOut counts the tiles of ground and buildings that the last frame needed and had no room for.
func (w *world) tilesLeftOut() int {
	return w.grids.leftOut + w.districts.leftOut + w.solids.leftOut + w.lots.leftOut
}

// volumeTest returns those among some members to whom buildings matter, as a globe.Observer does.
type volumeTest func(volume *scene.Volume, among globe.ViewMask) globe.ViewMask

// selectBlocks fills a list for each member with the blocks that matter to it.
func (w *world) selectBlocks(look volumeTest, lists [][]render.Block) {
	for i := range lists {
		lists[i] = lists[i][:0]
	}
	w.visitDistrict(globe.Address{}, look, 1<<len(lists)-1, lists)
}

func (w *world) visitDistrict(tile globe.Address, look volumeTest, among globe.ViewMask, lists [][]render.Block) {
	d, held := w.districts.get(tile)
	if !held {
		return
	}
	if again := w.edited.districts[tile]; again != nil {
		d = again.district
	}
	for i := range d.blocks {
		for rest := look(&d.blocks[i].Volume, among); rest != 0; rest &= rest - 1 {
			list := &lists[rest.First()]
			*list = append(*list, render.Block{Block: &d.blocks[i], Of: d.buildings})
		}
	}
	for i := range d.links {
		if deeper := look(&d.links[i].Volume, among); deeper != 0 {
			w.visitDistrict(d.links[i].Address, look, deeper, lists)
		}
	}
}

func (w *world) beginFrame() {
	for _, s := range w.streams {
		s.beginFrame()
	}
}

func (w *world) endFrame() {
	w.framesSincePrune++
	prune := w.framesSincePrune >= framesBetweenPrunes
	for _, s := range w.streams {
		prune = s.endFrame() || prune
	}
	if prune {
		w.terrain.Prune()
		w.framesSincePrune = 0
	}
}

func (w *world) receive(nowMs float64, timeLeftMs func() float64) (useful bool) {
	for _, s := range w.streams {
		useful = s.receive(nowMs, timeLeftMs) || useful
	}
	return useful
}

func (w *world) request(nowMs float64, report *progress) {
	*report = noProgress
	for _, s := range w.streams {
		s.request(nowMs, report)
	}
}
