package tiles

import (
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/internal/memo"
)

// mostAveraged bounds the tiles that are read to make one that is above a source's first zoom.
const mostAveraged = 64

// sparse is a source that declares its area. Within it, a tile's parent stands in where it has none.
type sparse struct {
	*heightFiles
	// extent is in tiles of 256 pixels. It takes in the whole of the deepest files at its edge.
	extent globe.Extent
	pixels func(context.Context, globe.Address) ([]float32, error)
}

func newSparse(files *heightFiles) *sparse {
	s := &sparse{heightFiles: files, extent: globe.Extent{Area: files.Snapped(files.LastZoom), FirstZoom: files.FirstZoom + files.finer, LastZoom: files.LastZoom + files.finer}}
	s.pixels = memo.New(pixelCacheBytes, sizeOfHeights, s.load)
	return s
}

// depth takes it that there is more under any tile that the source has. If there is not, the
// next zoom repeats this one exactly, which costs less than asking for each tile's children.
func (s *sparse) depth(ctx context.Context, tile globe.Address) (int, error) {
	if !s.extent.Overlaps(tile.Area()) {
		return -1, nil
	}
	if tile.Z < s.extent.FirstZoom {
		return s.extent.FirstZoom, nil
	}
	for zoom := min(tile.Z, s.extent.LastZoom); zoom >= s.extent.FirstZoom; zoom-- {
		heightsM, err := s.decoded(ctx, tile.Ancestor(zoom-s.finer))
		if heightsM != nil && zoom == tile.Z {
			return min(zoom+1, s.extent.LastZoom), nil
		}
		if heightsM != nil || err != nil {
			return zoom, err
		}
	}
	return -1, nil
}

func (s *sparse) window(ctx context.Context, tile globe.Address, zoom int) (*window, error) {
	return s.read(ctx, newWindow(tile, zoom, sampleBorder))
}

func (s *sparse) read(ctx context.Context, w *window) (*window, error) {
	// All at once, since each may be a download.
	var loads errgroup.Group
	first := globe.Address{Z: w.zoom, X: w.left >> 8, Y: w.top >> 8}
	for y := range (w.top+w.side-1)>>8 - first.Y + 1 {
		for x := range (w.left+w.side-1)>>8 - first.X + 1 {
			loads.Go(func() error {
				_, err := s.pixels(ctx, neighbour(first, x, y))
				return err
			})
		}
	}
	if err := loads.Wait(); err != nil {
		return nil, err
	}
	reader := pixelReader{ctx: ctx, pixels: s.pixels, zoom: w.zoom}
	w.fill(reader.pixel)
	return w, reader.err
}

func (s *sparse) load(ctx context.Context, tile globe.Address) ([]float32, error) {
	if !tile.Valid() || !s.extent.Overlaps(tile.Area()) {
		return nil, nil
	}
	if tile.Z < s.extent.FirstZoom {
		if tile.Z < s.extent.FirstZoom-mostZoomsAbove || s.extent.Intersection(tile.Area()).Count(s.extent.FirstZoom) > mostAveraged {
			return nil, nil
		}
		return fromChildren(ctx, s.pixels, tile)
	}
	heightsM, err := s.own(ctx, tile)
	if heightsM != nil {
		return s.withoutPadding(tile, heightsM), nil
	}
	if err != nil || tile.Z == s.extent.FirstZoom {
		return nil, err
	}
	if heightsM, err = s.pixels(ctx, tile.Ancestor(tile.Z-1)); heightsM != nil {
		heightsM = enlarge(heightsM, tile, tile.Z-1)
	}
	return heightsM, err
}

// withoutPadding drops the pixels that reach out of the extent, and zeros where the source may have had no data.
func (s *sparse) withoutPadding(tile globe.Address, heightsM []float32) []float32 {
	area, pixel := tile.Area(), math.Ldexp(1.0/tilePx, -tile.Z)
	if s.converted || s.IsGlobal() || !s.Padded && s.Intersection(area) == area {
		return heightsM
	}
	heightsM, whole := slices.Clone(heightsM), s.extent.Grown(-pixel/2.01)
	for i, heightM := range heightsM {
		x, y := area.Left+(float64(i%tilePx)+0.5)*pixel, area.Top+(float64(i/tilePx)+0.5)*pixel
		if !whole.Holds(x, y) || heightM == 0 && (s.Padded || !s.Holds(x, y)) {
			heightsM[i] = noData
		}
	}
	return heightsM
}
