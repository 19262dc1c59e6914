package gltf

import (
	"cmp"
	"errors"
	"slices"
)

// Decoders unpack compressed meshes.
type Decoders interface {
	// Meshopt returns count elements of stride bytes.
	Meshopt(data []byte, count, stride int, mode, filter string) ([]byte, error)
	// Draco returns a mesh's indices, of four bytes each, and then the attributes asked for.
	Draco(data []byte, attributes []DracoAttribute) ([][]byte, error)
}

// DracoAttribute names an attribute in a Draco mesh, and the glTF component type to give it in.
type DracoAttribute struct {
	ID, ComponentType int
}

// ErrCompressed is the refusal of a compressed model where there are no Decoders.
var ErrCompressed = errors.New("only the viewer unpacks that")

func (r *reader) needDecoders(name string) {
	if r.decoders == nil {
		fail("it is compressed with %s, and %w", name, ErrCompressed)
	}
}

func (r *reader) meshoptView(index whole, packed *meshoptRange) []byte {
	if r.unpackedViews[index] == nil {
		r.needDecoders("meshopt")
		r.spend(int(packed.Count) * int(packed.ByteStride))
		data, err := r.decoders.Meshopt(r.bytesIn(packed.bufferRange), int(packed.Count), int(packed.ByteStride), packed.Mode, cmp.Or(packed.Filter, "NONE"))
		if err != nil {
			fail("its meshopt data is broken: %w", err)
		}
		r.unpackedViews[index] = data
	}
	return r.unpackedViews[index]
}

// tables returns a primitive's indices under the name "", and those that it has of some attributes.
func (r *reader) tables(p *primitive, names ...string) map[string]table {
	tables := map[string]table{}
	if p.Extensions.Draco != nil && (r.decoders != nil || slices.Contains(r.ExtensionsRequired, "KHR_draco_mesh_compression")) {
		tables = r.dracoTables(p, names)
	} else if p.Indices != nil {
		tables[""] = r.accessor(*p.Indices)
	}
	for _, name := range names {
		if index, has := p.Attributes[name]; has && tables[name].width == 0 {
			tables[name] = r.accessor(index)
		}
	}
	return tables
}

func (r *reader) dracoTables(p *primitive, names []string) map[string]table {
	r.needDecoders("Draco")
	found, layouts := []string{""}, []accessor{{ComponentType: unsignedInt, Type: "SCALAR"}}
	var wanted []DracoAttribute
	for _, name := range names {
		if id, has := p.Extensions.Draco.Attributes[name]; has {
			layout := *item(r.Accessors, p.Attributes[name], "accessor")
			found, layouts, wanted = append(found, name), append(layouts, layout), append(wanted, DracoAttribute{int(id), int(layout.ComponentType)})
		}
	}
	arrays, err := r.decoders.Draco(r.view(p.Extensions.Draco.BufferView), wanted)
	if err != nil {
		fail("its Draco data is broken: %w", err)
	}
	tables := map[string]table{}
	for i, layout := range layouts {
		// Encoders reorder and split vertices, and not all of them correct the accessor's count.
		kind, width := layout.layout()
		layout.ByteOffset, layout.Count = 0, whole(len(arrays[i])/(kind.bytes*width))
		tables[found[i]] = layout.unpack(arrays[i], 0)
	}
	return tables
}
