// Package gltf reads glTF 2.0 and GLB files into models.
package gltf

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of one model.
const (
	// MaxBytes counts the file, those that it names, and what is unpacked from them.
	MaxBytes     = 256 << 20
	MaxTriangles = 1_000_000
	maxVertices  = 3 * MaxTriangles
)

// ErrTooLarge is the refusal of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("it is larger than %d MB", MaxBytes>>20)

var supported = []string{
	"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_draco_mesh_compression", "KHR_materials_pbrSpecularGlossiness",
	"KHR_materials_unlit", "KHR_mesh_quantization", "KHR_meshopt_compression", "KHR_texture_transform",
	"KHR_materials_transmission",
	// These come with glass, and change only its gloss and its tint.
	"KHR_materials_dispersion", "KHR_materials_ior", "KHR_materials_specular", "KHR_materials_volume",
}

// File is a glTF with the buffers and pictures that it needs.
type File struct {
	document
	buffers   [][]byte
	pictures  map[whole][]byte // those with a URI, by their index
	leftBytes int
	// glazings counts the materials whose glass has a texture.
	glazings int
	// defect is what keeps it from being used, though a scene that holds it still opens.
	defect error
}

// problem is what is wrong with a file. Any index may be wrong, so reading
// panics with one, and the exported functions return it.
type problem struct{ error }

func fail(format string, values ...any) { panic(problem{fmt.Errorf(format, values...)}) }

func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case problem:
		*err = caught.error
	default:
		panic(caught)
	}
}

func item[T any](list []T, index whole, name string) *T {
	if int(index) >= len(list) {
		fail("it refers to %s %d, which it does not have", name, index)
	}
	return &list[index]
}

// Parse reads a file's JSON. It calls open with the relative path of each other file that the model needs.
func Parse(data []byte, open func(path string) ([]byte, error)) (f *File, err error) {
	defer catch(&err)
	f = &File{pictures: map[whole][]byte{}, leftBytes: MaxBytes}
	f.take("it", data)
	text, chunk := splitGLB(data)
	f.readJSON(text)
	for i, buffer := range f.Buffers {
		switch {
		case buffer.URI != "":
			f.buffers = append(f.buffers, f.resolve(buffer.URI, open))
		case i == 0:
			f.buffers = append(f.buffers, chunk)
		default: // it stands for what meshopt unpacks
			f.buffers = append(f.buffers, nil)
		}
	}
	for i := range f.Materials {
		_, base := f.Materials[i].base()
		f.addPictures(open, base)
		g := f.glassOf(&f.Materials[i])
		if g.lead() != nil {
			f.glazings++
			f.defect = cmp.Or(f.defect, f.addGlassPictures(open, &g))
		}
	}
	for i, n := range f.Nodes {
		if n.lacksNumbers && (n.Mesh != nil || len(n.Children) > 0) {
			f.defect = fmt.Errorf("node %d lacks a number in its matrix, translation, rotation or scale: export it again", i)
		}
	}
	return f, nil
}

func (f *File) addPictures(open func(path string) ([]byte, error), uses ...*textureUse) {
	for _, use := range uses {
		if f.pictured(use) == nil {
			continue
		}
		source := *f.sourceOf(use)
		if f.pictures[source] == nil && item(f.Images, source, "image").URI != "" {
			f.pictures[source] = f.resolve(f.Images[source].URI, open)
		}
	}
}

// addGlassPictures does not fail the file, since scenes have been saved without these pictures and must still open.
func (f *File) addGlassPictures(open func(path string) ([]byte, error), g *glass) (err error) {
	defer catch(&err)
	f.addPictures(open, g.transmissionUse, g.metalUse)
	return nil
}

// take counts a file, and names the stand-in that a clone made without Git LFS has in its place.
func (f *File) take(name string, data []byte) {
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		fail("%s is a Git LFS pointer, not the file itself: run git lfs pull", name)
	}
	f.spend(len(data))
}

func (f *File) spend(bytes int) {
	if f.leftBytes -= bytes; f.leftBytes < 0 {
		panic(problem{ErrTooLarge})
	}
}

// splitGLB returns the JSON and the binary chunk of a GLB, or else the data as JSON.
func splitGLB(data []byte) (text, chunk []byte) {
	const headerBytes, chunkHeaderBytes, jsonKind, binaryKind = 12, 8, "JSON", "BIN\x00"
	if len(data) < headerBytes || !bytes.HasPrefix(data, []byte("glTF")) {
		return data, nil
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		fail("it is glTF %d, and only glTF 2 is read", version)
	}
	length := int(binary.LittleEndian.Uint32(data[8:]))
	if length > len(data) || length < headerBytes {
		fail("it is cut short: it has %d bytes of %d", len(data), length)
	}
	for rest := data[headerBytes:length]; len(rest) >= chunkHeaderBytes; {
		end := chunkHeaderBytes + int(binary.LittleEndian.Uint32(rest))
		if end > len(rest) {
			fail("a chunk runs past the end of the file")
		}
		switch string(rest[4:chunkHeaderBytes]) {
		case jsonKind:
			text = rest[chunkHeaderBytes:end]
		case binaryKind:
			chunk = rest[chunkHeaderBytes:end]
		}
		rest = rest[end:]
	}
	return text, chunk
}

func (f *File) readJSON(text []byte) {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // what does not decode is not JSON either
	err := json.Unmarshal(text, &f.document)
	if version := f.Asset.Version; version != "" && !strings.HasPrefix(version, "2.") {
		fail("it is glTF %s, and only glTF 2 is read", version)
	}
	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is && mistyped.Field != "" {
		fail("its %s may not be a JSON %s", mistyped.Field, mistyped.Value)
	}
	if err != nil {
		fail("it is not a glTF or GLB file: %w", err)
	}
	if f.Asset.Version == "" {
		fail("it is not a glTF or GLB file: it has no asset.version")
	}
	for _, name := range f.ExtensionsRequired {
		if !slices.Contains(supported, name) {
			fail("it requires the extension %s, which is not supported", name)
		}
	}
}

func (f *File) resolve(uri string, open func(path string) ([]byte, error)) []byte {
	if strings.HasPrefix(uri, "data:") {
		_, encoded, _ := strings.Cut(uri, ";base64,")
		data, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil || len(data) == 0 {
			fail("a data URI in it is not base64")
		}
		return data
	}
	// Some exporters write a name as it is on disk, with backslashes or a bare percent sign.
	path := strings.ReplaceAll(uri, `\`, "/")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	if strings.Contains(path, ":") || strings.HasPrefix(path, "/") {
		fail("it needs %s, and only relative paths are followed", uri)
	}
	data, err := open(path)
	if err != nil {
		fail("it needs %s: %w", path, err)
	}
	f.take(path, data)
	return data
}
