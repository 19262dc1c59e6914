package pass

import "gnomon/internal/render/gpu"

const (
	minPoolBytes = 1 << 16
	// maxPoolBytes is WebGPU's default limit on a storage binding.
	maxPoolBytes = 128 << 20
)

// Piece is data that never changes, under a comparable key.
type Piece struct {
	Key any
	// Bytes is a multiple of 16.
	Bytes int
	// Parts returns the data, in multiples of four bytes.
	Parts func() [][]byte
}

type pool struct {
	offsets   map[any]int
	usedBytes int
}

// Pool packs pieces into the buffer of a name, so that one shader can reach them all, and returns the offset of each
// key. Pieces stay from frame to frame. When a frame's no longer fit, the pool starts again with only those, and
// leaves out any that lie past the largest buffer.
func (s *Store) Pool(name string, pieces []Piece) (gpu.Buffer, map[any]int) {
	var p pool
	capacity := 0
	if held := s.held[name]; held != nil {
		p, capacity = held.pool, held.bytes
	}
	seen := map[any]bool{}
	allBytes, newBytes := 0, 0
	for _, piece := range pieces {
		if seen[piece.Key] {
			continue
		}
		seen[piece.Key] = true
		allBytes += piece.Bytes
		if _, held := p.offsets[piece.Key]; !held {
			newBytes += piece.Bytes
		}
	}
	if capacity == 0 || p.usedBytes+newBytes > capacity {
		p = pool{offsets: map[any]int{}}
		capacity = min(allBytes/32*48+minPoolBytes, maxPoolBytes)
	}

	buffer := s.Buffer(name, capacity)
	for _, piece := range pieces {
		if _, held := p.offsets[piece.Key]; held {
			continue
		}
		if p.usedBytes+piece.Bytes > capacity {
			s.LeftOut++
			continue
		}
		offset := p.usedBytes
		p.offsets[piece.Key] = offset
		p.usedBytes += piece.Bytes
		for _, part := range piece.Parts() {
			s.device.WriteBuffer(buffer, offset, part)
			offset += len(part)
		}
	}
	s.held[name].pool = p
	return buffer, p.offsets
}
