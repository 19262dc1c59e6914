package tiling

import "sync"

// Compositing a tile takes several times the tile's own memory. Reusing that spares the collector, and page faults.
var (
	pixelBuffers scratch[float32]
	sumBuffers   scratch[pixelSums]
)

const (
	// maxScratchSide is that of a margin's summed-area table.
	maxScratchSide = tilePx + 2*(marginPx+sampleBorder) + 2
	maxScratch     = maxScratchSide * maxScratchSide
	minScratch     = tilePx * tilePx / 4
)

// scratch is a pool of slices that are about as large as a tile. It allocates any others anew.
type scratch[T any] struct {
	pool sync.Pool
}

// get returns some zeros.
func (s *scratch[T]) get(count int) []T {
	if count < minScratch || count > maxScratch {
		return make([]T, count)
	}
	used, found := s.pool.Get().(*[maxScratch]T)
	if !found {
		return make([]T, count, maxScratch)
	}
	clear(used[:count])
	return used[:count]
}

func (s *scratch[T]) put(values []T) {
	if cap(values) == maxScratch {
		s.pool.Put((*[maxScratch]T)(values[:maxScratch]))
	}
}
