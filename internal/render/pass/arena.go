package pass

import (
	"slices"

	"gnomon/internal/render/gpu"
)

// pageSlots makes a page 8 MB. A slot is the size of a vertex.
const pageSlots = 8 << 20 / vertexBytes

// Mesh is vertices and then indices, in one of an arena's buffers.
type Mesh struct {
	*page
	BaseVertex, FirstIndex, IndexBytes uint32
	slots                              slotRun
}

// Bytes returns the memory that the mesh holds.
func (m *Mesh) Bytes() int { return m.slots.count * vertexBytes }

// Arena packs meshes into a few large buffers, so that a draw seldom has to bind one.
type Arena struct {
	device  gpu.Device
	pages   []*page
	scratch []byte
}

type page struct {
	Buffer   gpu.Buffer
	capacity int
	free     []slotRun // in order, none touching the next
}

type slotRun struct {
	first, count int
}

// Add uploads a mesh whose indices take indexBytes each.
func (a *Arena) Add(vertices, indices []byte, indexBytes uint32) *Mesh {
	p, slots := a.allocate(Batches(len(vertices)+len(indices), vertexBytes))
	offset := slots.first * vertexBytes
	a.scratch = append(append(a.scratch[:0], vertices...), indices...)
	a.scratch = append(a.scratch, make([]byte, len(indices)%4)...) // a write must be a multiple of four bytes
	a.device.WriteBuffer(p.Buffer, offset, a.scratch)
	return &Mesh{p, uint32(slots.first), uint32(offset+len(vertices)) / indexBytes, indexBytes, slots}
}

// allocate takes the first free run that is long enough, or adds a page.
func (a *Arena) allocate(slots int) (*page, slotRun) {
	for _, p := range a.pages {
		for i, run := range p.free {
			if run.count < slots {
				continue
			}
			p.free[i] = slotRun{run.first + slots, run.count - slots}
			if run.count == slots {
				p.free = slices.Delete(p.free, i, i+1)
			}
			return p, slotRun{run.first, slots}
		}
	}
	capacity := max(slots, pageSlots)
	const usage = gpu.Vertex | gpu.Index | gpu.Storage
	buffer := a.device.CreateBuffer(gpu.BufferDescriptor{Label: "meshes", Bytes: capacity * vertexBytes, Usage: usage})
	a.pages = append(a.pages, &page{buffer, capacity, []slotRun{{0, capacity}}})
	return a.allocate(slots)
}

// Remove frees a mesh, and its page if that is then empty.
func (a *Arena) Remove(mesh *Mesh) {
	p := mesh.page
	at, _ := slices.BinarySearchFunc(p.free, mesh.slots, func(a, b slotRun) int { return a.first - b.first })
	p.free = slices.Insert(p.free, at, mesh.slots)
	for i := min(at+1, len(p.free)-1); i >= max(at, 1); i-- {
		if before := &p.free[i-1]; before.first+before.count == p.free[i].first {
			before.count += p.free[i].count
			p.free = slices.Delete(p.free, i, i+1)
		}
	}
	if p.free[0].count == p.capacity {
		a.device.Destroy(p.Buffer)
		a.pages = slices.DeleteFunc(a.pages, func(other *page) bool { return other == p })
	}
}

func (a *Arena) bytes() (total int) {
	for _, p := range a.pages {
		total += p.capacity * vertexBytes
	}
	return total
}
