package pass

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"gnomon/internal/fixture"
	"gnomon/internal/render/gpu/gputest"
)

func TestMeshesNeverOverlapAndAllMemoryComesBack(t *testing.T) {
	vertices := make([]byte, 2*pageSlots*vertexBytes)
	fixture.Check(t, func(t *rapid.T) {
		device := gputest.New()
		a := Arena{device: device}
		var meshes []*Mesh
		for range 60 {
			if len(meshes) > 0 && rapid.Bool().Draw(t, "remove") {
				i := rapid.IntRange(0, len(meshes)-1).Draw(t, "which")
				a.Remove(meshes[i])
				meshes = slices.Delete(meshes, i, i+1)
				continue
			}
			mesh := a.Add(vertices[:vertexBytes*rapid.IntRange(1, 2*pageSlots).Draw(t, "vertices")], make([]byte, 6), 2)
			for _, other := range meshes {
				if other.page == mesh.page && other.slots.first < mesh.slots.first+mesh.slots.count && mesh.slots.first < other.slots.first+other.slots.count {
					t.Fatalf("%v overlaps %v", mesh.slots, other.slots)
				}
			}
			meshes = append(meshes, mesh)
		}
		for _, mesh := range meshes {
			a.Remove(mesh)
		}
		if a.bytes() != 0 || len(device.Live) != 0 {
			t.Fatalf("%d bytes in %d buffers are left", a.bytes(), len(device.Live))
		}
	})
}
