package render

import "gnomon/internal/render/gpu"

// maxPoolBytes is WebGPU's default limit on a storage binding.
const maxPoolBytes = 128 << 20

// pool keeps pieces of data one after another in a buffer, so that a shader can reach
// any of them. When a frame's no longer fit, it starts again with just those.
type pool struct {
	buffer    *stored
	usedBytes int
	offsets   map[any]int
	leftOut   int
}

// piece is data that never changes, under a key that == compares.
type piece struct {
	key any
	// bytes is a multiple of 16.
	bytes int
	// parts makes the data, in multiples of four bytes.
	parts func() [][]byte
}

// hold sees that the pieces are in the buffer, and leaves their offsets in the pool.
// Those past the largest buffer have none.
func (p *pool) hold(own *store, name string, pieces []piece) gpu.Handle {
	const minBytes = 1 << 16
	seen, allBytes, newBytes, sizeBytes := map[any]bool{}, 0, 0, 0
	for _, piece := range pieces {
		if !seen[piece.key] {
			seen[piece.key], allBytes = true, allBytes+piece.bytes
			if _, held := p.offsets[piece.key]; !held {
				newBytes += piece.bytes
			}
		}
	}
	if p.buffer != nil {
		sizeBytes = p.buffer.shape.bytes
	}
	if sizeBytes == 0 || p.usedBytes+newBytes > sizeBytes {
		p.offsets, p.usedBytes = map[any]int{}, 0
		sizeBytes = min(allBytes/32*48+minBytes, maxPoolBytes)
	}
	p.buffer = own.buffer(name, sizeBytes, gpu.BufferStorage|gpu.BufferCopyDst)

	for _, piece := range pieces {
		if _, held := p.offsets[piece.key]; held {
			continue
		}
		if p.usedBytes+piece.bytes > sizeBytes {
			p.leftOut++
			continue
		}
		offset := p.usedBytes
		p.offsets[piece.key], p.usedBytes = offset, offset+piece.bytes
		for _, part := range piece.parts() {
			own.device.WriteBuffer(p.buffer.object, offset, part)
			offset += len(part)
		}
	}
	return p.buffer.object
}

// sweep lets go of the keys if this frame did not use the pool. It comes before the store's.
func (p *pool) sweep() {
	if p.buffer != nil && !p.buffer.used {
		*p = pool{}
	}
}
