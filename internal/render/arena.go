package render

import (
	"cmp"
	"slices"

	"gnomon/internal/render/gpu"
)

const (
	// vertexBytes is the stride of terrain and buildings alike, so that one shadow pipeline draws both.
	vertexBytes = 20
	// pageSlots makes a page 8 MB. A slot is the size of a vertex.
	pageSlots = 8 << 20 / vertexBytes
)

// Mesh is vertices and indices on the GPU.
type Mesh struct {
	page       *page
	slots      slotRun
	firstIndex uint32
	indexBytes int
}

// Bytes returns the memory that the mesh holds.
func (m *Mesh) Bytes() int { return m.slots.count * vertexBytes }

// arena packs meshes into a few large buffers, so that a draw seldom has to bind one.
type arena struct {
	device  gpu.Device
	pages   []*page
	scratch []byte
}

type page struct {
	buffer gpu.Handle
	slots  int
	free   []slotRun // in order, none touching the next
}

type slotRun struct {
	first, count int
}

// add takes indices of indexBytes each.
func (a *arena) add(vertices, indices []byte, indexBytes int) *Mesh {
	mesh := &Mesh{indexBytes: indexBytes}
	mesh.page, mesh.slots = a.claim((len(vertices) + len(indices) + vertexBytes - 1) / vertexBytes)
	offset := mesh.slots.first * vertexBytes
	mesh.firstIndex = uint32((offset + len(vertices)) / indexBytes)
	// A write must be a multiple of four bytes.
	a.scratch = append(append(append(a.scratch[:0], vertices...), indices...), make([]byte, len(indices)%4)...)
	a.device.WriteBuffer(mesh.page.buffer, offset, a.scratch)
	return mesh
}

func (a *arena) claim(slots int) (*page, slotRun) {
	for _, p := range a.pages {
		if i := slices.IndexFunc(p.free, func(run slotRun) bool { return run.count >= slots }); i >= 0 {
			claimed := slotRun{p.free[i].first, slots}
			if p.free[i] = (slotRun{claimed.first + slots, p.free[i].count - slots}); p.free[i].count == 0 {
				p.free = slices.Delete(p.free, i, i+1)
			}
			return p, claimed
		}
	}
	size := max(slots, pageSlots)
	buffer := a.device.CreateBuffer(gpu.Dict{"label": "meshes", "size": size * vertexBytes, "usage": gpu.BufferVertex | gpu.BufferIndex | gpu.BufferStorage | gpu.BufferCopyDst})
	a.pages = append(a.pages, &page{buffer, size, []slotRun{{0, size}}})
	return a.claim(slots)
}

func (a *arena) remove(mesh *Mesh) {
	p := mesh.page
	at, _ := slices.BinarySearchFunc(p.free, mesh.slots, func(a, b slotRun) int { return cmp.Compare(a.first, b.first) })
	p.free = slices.Insert(p.free, at, mesh.slots)
	for i := min(at+1, len(p.free)-1); i >= max(at, 1); i-- {
		if before := &p.free[i-1]; before.first+before.count == p.free[i].first {
			before.count += p.free[i].count
			p.free = slices.Delete(p.free, i, i+1)
		}
	}
	if p.free[0].count == p.slots {
		a.device.Destroy(p.buffer)
		a.pages = slices.DeleteFunc(a.pages, func(other *page) bool { return other == p })
	}
}

func (a *arena) bytes() (total int) {
	for _, p := range a.pages {
		total += p.slots * vertexBytes
	}
	return total
}
