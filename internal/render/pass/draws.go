package pass

import (
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
)

// DrawList is what one pass draws.
type DrawList struct {
	// Meshes are in the arena: terrain and prisms.
	Meshes []Draw
	Models []ModelDraw
	// Trees is empty for the sun, whose rays go through a Foliage instead.
	Trees TreeDraws
	// CutoutsOnly leaves out the parts of models that have no alpha test.
	CutoutsOnly bool
}

// Draw is a run of a mesh's indices, with an entry of Context.Instances.
type Draw struct {
	Mesh                             *Mesh
	FirstIndex, IndexCount, Instance uint32
	// Textures has the bind groups of a patch's heights, imagery and overlay, in the G-buffer pass.
	Textures [3]gpu.BindGroup
	// HasBuildings says that the patch is of a surface model, whose texture of heights has covers too.
	HasBuildings bool
}

// InstanceBuffer is a vertex buffer that is written again for every frame.
type InstanceBuffer[T any] struct {
	Items  []T
	buffer gpu.Buffer
	bytes  int
}

// Add appends an item, and returns its index.
func (b *InstanceBuffer[T]) Add(item T) uint32 {
	b.Items = append(b.Items, item)
	return uint32(len(b.Items) - 1)
}

func (b *InstanceBuffer[T]) write(device gpu.Device) {
	data := raw.Bytes(b.Items)
	if len(data) > b.bytes {
		if b.buffer != 0 {
			device.Destroy(b.buffer)
		}
		b.bytes = max(2*len(data), 1<<16)
		b.buffer = device.CreateBuffer(gpu.BufferDescriptor{Bytes: b.bytes, Usage: gpu.Vertex})
	}
	if len(data) > 0 {
		device.WriteBuffer(b.buffer, 0, data)
	}
}

// drawMeshes binds only what differs from the draw before.
func (c *Context) drawMeshes(draws []Draw, instances gpu.Buffer) {
	var buffer gpu.Buffer
	var indexBytes uint32
	var textures [3]gpu.BindGroup
	for i := range draws {
		d := &draws[i]
		if i == 0 {
			c.SetVertexBuffer(1, instances)
		}
		if buffer != d.Mesh.Buffer || indexBytes != d.Mesh.IndexBytes {
			buffer, indexBytes = d.Mesh.Buffer, d.Mesh.IndexBytes
			c.SetVertexBuffer(0, buffer)
			c.SetIndexBuffer(buffer, indexBytes)
		}
		for j := range textures {
			if textures[j] != d.Textures[j] {
				textures[j] = d.Textures[j]
				c.SetBindGroup(uint32(1+j), textures[j])
			}
		}
		c.DrawTriangles(d.IndexCount, 1, d.FirstIndex, d.Mesh.BaseVertex, d.Instance)
	}
}

// drawModels draws the parts that are wanted. It calls use to set the pipeline and the first group, before the first
// part and wherever the budget interrupts the pass.
func (c *Context) drawModels(draws []ModelDraw, use func(), wanted func(*modelPart) bool) {
	var bound *meshObjects
	var material gpu.BindGroup
	for _, d := range draws {
		for i := range d.parts {
			part := &d.parts[i]
			if !wanted(part) {
				continue
			}
			if c.BudgetDraw(int(part.IndexCount/3)*int(d.instanceCount)*triangleTaps) || bound == nil {
				use()
				c.SetVertexBuffer(1, c.Models.Instances.buffer)
				bound, material = nil, 0
			}
			if bound != d.meshObjects {
				bound = d.meshObjects
				c.SetVertexBuffer(0, d.vertices)
				c.SetIndexBuffer(d.indices, 4)
			}
			if material != part.material {
				material = part.material
				c.SetBindGroup(1, material)
			}
			c.DrawTriangles(part.IndexCount, d.instanceCount, part.FirstIndex, 0, d.firstInstance)
		}
	}
}
