package tiling

import (
	"context"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
)

// maxAveraged bounds the tiles that are read to make one that is above a source's first zoom.
const maxAveraged = 64

// sparse is the layout of a source that declares its bounds. Within them, a missing tile is upsampled from its parent.
type sparse struct {
	files *heightFiles
	// extent is in tiles of 256 pixels. It is snapped outwards to whole files of the last zoom.
	extent globe.Extent
	loaded pixelsFunc
}

func newSparse(files *heightFiles) *sparse {
	s := &sparse{files: files, extent: globe.Extent{
		Area:      files.Snapped(files.LastZoom),
		FirstZoom: files.FirstZoom + files.extraZoom,
		LastZoom:  files.LastZoom + files.extraZoom,
	}}
	s.loaded = memo.New(pixelCacheBytes, heightsBytes, s.load)
	return s
}

// findLastZoom probes the middle of a regional source, since a template's last zoom is only an upper limit.
func (s *sparse) findLastZoom(ctx context.Context) int {
	if made := s.files.OnDemand; made != nil {
		return min(made.DetailZoom, s.extent.LastZoom)
	}
	if s.files.converted || s.files.IsGlobal() {
		return s.extent.LastZoom
	}
	x, y := (s.extent.Left+s.extent.Right)/2, (s.extent.Top+s.extent.Bottom)/2
	for zoom := s.extent.FirstZoom; zoom < s.extent.LastZoom; zoom++ {
		depth, _ := s.depth(ctx, globe.AddressAt(zoom+1, x, y)) // a failure only makes the margins wider
		if depth <= zoom {
			return zoom
		}
	}
	return s.extent.LastZoom
}

// depth assumes that there is more detail under any tile that the source has. If there is not, the next zoom repeats
// this one exactly, which costs less than asking for each tile's children.
func (s *sparse) depth(ctx context.Context, tile globe.Address) (int, error) {
	if !s.extent.Overlaps(tile.Area()) {
		return -1, nil
	}
	if tile.Z < s.extent.FirstZoom {
		return s.extent.FirstZoom, nil
	}
	if made := s.files.OnDemand; made != nil {
		depth, err := made.Depth(ctx, tile.Ancestor(min(tile.Z, s.extent.LastZoom)))
		return min(depth, s.extent.LastZoom), err
	}
	for zoom := min(tile.Z, s.extent.LastZoom); zoom >= s.extent.FirstZoom; zoom-- {
		exists, err := s.files.has(ctx, tile.Ancestor(zoom-s.files.extraZoom))
		if exists && zoom == tile.Z {
			return min(zoom+1, s.extent.LastZoom), nil
		}
		if exists || err != nil {
			return zoom, err
		}
	}
	return -1, nil
}

func (s *sparse) pixels(ctx context.Context, tile globe.Address) ([]float32, error) {
	if !tile.Valid() || !s.extent.Overlaps(tile.Area()) {
		return nil, nil
	}
	return s.loaded(ctx, tile)
}

// mayHold reads converted tiles, since the bounds of a mosaic, or of a raster across the antimeridian, may be mostly
// empty.
func (s *sparse) mayHold(ctx context.Context, tile globe.Address) bool {
	const regionZoom = 10
	if !s.files.converted {
		return s.extent.Overlaps(tile.Area())
	}
	heightsM, err := s.pixels(ctx, tile.Ancestor(min(tile.Z, regionZoom, s.extent.LastZoom)))
	return heightsM != nil || err != nil
}

func (s *sparse) top() (tiles []globe.Address) {
	zoom := s.extent.FirstZoom
	for zoom < s.extent.LastZoom && s.extent.Count(zoom+1) == 1 {
		zoom++
	}
	first, last := s.extent.Corners(zoom)
	columns, rows := last.X-first.X+1, last.Y-first.Y+1
	for _, y := range spreadOver(rows, overviewSide) {
		for _, x := range spreadOver(columns, overviewSide) {
			tiles = append(tiles, globe.Address{Z: zoom, X: first.X + x, Y: first.Y + y})
		}
	}
	return tiles
}

func (s *sparse) load(ctx context.Context, tile globe.Address) ([]float32, error) {
	if tile.Z < s.extent.FirstZoom {
		tooSmall := tile.Z < s.extent.FirstZoom-maxZoomsAbove
		if tooSmall || s.extent.Intersection(tile.Area()).Count(s.extent.FirstZoom) > maxAveraged {
			return nil, nil
		}
		return fromChildren(ctx, s.pixels, tile, s.extent.FirstZoom)
	}
	heightsM, err := s.files.own(ctx, tile)
	if heightsM != nil {
		return s.withoutPadding(tile, heightsM), nil
	}
	if err != nil || tile.Z == s.extent.FirstZoom {
		return nil, err
	}
	parent, err := s.pixels(ctx, tile.Ancestor(tile.Z-1))
	if parent == nil {
		return nil, err
	}
	heightsM = upsample(parent, tile, tile.Z-1, !s.files.converted)
	if !slices.ContainsFunc(heightsM, pyramid.IsOnEarth) {
		return nil, nil
	}
	return heightsM, nil
}

// withoutPadding drops the pixels that extend past the bounds, and zeros that may be padding.
func (s *sparse) withoutPadding(tile globe.Address, heightsM []float32) []float32 {
	area := tile.Area()
	pixel := math.Ldexp(1.0/tilePx, -tile.Z)
	if s.files.converted || s.files.IsGlobal() || !s.files.Padded && s.files.Intersection(area) == area {
		return heightsM
	}
	heightsM = slices.Clone(heightsM)
	whole := s.extent.Grown(-pixel / 2.01)
	for i, heightM := range heightsM {
		x, y := area.Left+(float64(i%tilePx)+0.5)*pixel, area.Top+(float64(i/tilePx)+0.5)*pixel
		if !whole.Holds(x, y) || heightM == 0 && (s.files.Padded || !s.files.Holds(x, y)) {
			heightsM[i] = noData
		}
	}
	return heightsM
}
