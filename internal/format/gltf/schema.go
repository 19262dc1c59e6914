package gltf

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"
)

// document is the part of glTF 2.0's JSON that decides a model's shape, base colour and holes.
type document struct {
	Asset              struct{ Version string }
	ExtensionsRequired []string
	Scene              whole
	Scenes             []struct{ Nodes []whole }
	Nodes              []node
	Meshes             []struct{ Primitives []primitive }
	Accessors          []accessor
	BufferViews        []bufferView
	Buffers            []struct{ URI string }
	Materials          []material
	Textures           []texture
	Samplers           []struct{ WrapS, WrapT whole }
	Images             []struct {
		URI        string
		BufferView *whole
	}
}

// whole is an index, a count or a size. The format lets 100 be written as 100.0 or 1e2.
type whole int

func (w *whole) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || value < 0 || value > math.MaxInt32 || value != math.Floor(value) {
		return errors.New("an index, a count or a size is not a whole number")
	}
	*w = whole(value)
	return nil
}

type node struct {
	Children    []whole
	Mesh        *whole
	Matrix      *mgl64.Mat4
	Translation [3]float64
	Rotation    *[4]float64
	Scale       *[3]float64
	Extensions  struct {
		Instancing *struct{ Attributes map[string]whole } `json:"EXT_mesh_gpu_instancing"`
	}
	// lacksNumbers says that its transform is too short, or has a null, which is how JavaScript writes NaN.
	lacksNumbers bool
}

// UnmarshalJSON notes the numbers that encoding/json would silently make 0.
func (n *node) UnmarshalJSON(text []byte) error {
	type plain node
	var given struct{ Matrix, Translation, Rotation, Scale []*float64 }
	err := cmp.Or(json.Unmarshal(text, (*plain)(n)), json.Unmarshal(text, &given))
	lacks := func(numbers []*float64, count int) bool {
		return numbers != nil && len(numbers) < count || slices.Contains(numbers, nil)
	}
	n.lacksNumbers = lacks(given.Matrix, 16) || lacks(given.Translation, 3) ||
		lacks(given.Rotation, 4) || lacks(given.Scale, 3)
	return err
}

type primitive struct {
	Attributes              map[string]whole
	Indices, Material, Mode *whole
	Extensions              struct {
		Draco *struct {
			BufferView whole
			Attributes map[string]whole
		} `json:"KHR_draco_mesh_compression"`
	}
}

type accessor struct {
	BufferView                       *whole
	ByteOffset, ComponentType, Count whole
	Normalized                       bool
	Type                             string
	Sparse                           *struct {
		Count           whole
		Indices, Values struct{ BufferView, ByteOffset, ComponentType whole }
	}
}

type bufferView struct {
	bufferRange
	Extensions struct {
		EXTMeshopt *meshoptRange `json:"EXT_meshopt_compression"`
		KHRMeshopt *meshoptRange `json:"KHR_meshopt_compression"`
	}
}

type bufferRange struct {
	Buffer, ByteOffset, ByteLength, ByteStride whole
}

type meshoptRange struct {
	bufferRange
	Count        whole
	Mode, Filter string
}

type material struct {
	PBRMetallicRoughness struct {
		BaseColorFactor          *[4]float64
		BaseColorTexture         *textureUse
		MetallicFactor           *float64
		MetallicRoughnessTexture *textureUse
	}
	AlphaMode   string
	AlphaCutoff *float64
	DoubleSided bool
	Extensions  struct {
		SpecularGlossiness *struct {
			DiffuseFactor  *[4]float64
			DiffuseTexture *textureUse
		} `json:"KHR_materials_pbrSpecularGlossiness"`
		Transmission struct {
			TransmissionFactor  float64
			TransmissionTexture *textureUse
		} `json:"KHR_materials_transmission"`
	}
}

type textureUse struct {
	Index, TexCoord whole
	Extensions      struct {
		Transform struct {
			Offset   [2]float64
			Rotation float64
			Scale    *[2]float64
			TexCoord *whole
		} `json:"KHR_texture_transform"`
	}
}

type texture struct {
	Source, Sampler *whole
	Extensions      struct {
		WebP struct{ Source *whole } `json:"EXT_texture_webp"`
	}
}

// or returns what a field that may be left out holds.
func or[T any](field *T, fallback T) T {
	if field == nil {
		return fallback
	}
	return *field
}
