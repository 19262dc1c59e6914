package scene

import (
	"errors"
	"strconv"
	"unsafe"
)

// ModelBudgetBytes bounds all the models of a scene together.
const ModelBudgetBytes = 384 << 20

// ErrOverBudget is the refusal of more than BudgetBytes.
var ErrOverBudget = errors.New("the models would take more than " + strconv.Itoa(ModelBudgetBytes>>20) + " MB together")

// MeshBytes returns the memory that a model holds for its mesh.
func MeshBytes(vertices, triangles int) int {
	return vertices*int(unsafe.Sizeof(MeshVertex{})) + triangles*int(unsafe.Sizeof([3]uint32{}))
}

// TextureBytes returns about the memory of what NewTexture makes of an image.
func TextureBytes(width, height, among int) int {
	for !fitsShare(width, height, among) {
		width = max(width/2, 1)
		height = max(height/2, 1)
	}
	return 4 * width * height * 4 / 3 // mipmaps add a third
}
