package pyramid

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"

	"gnomon/globe"
)

// HeightsExtension is that of the tiles that a raster is converted into.
const HeightsExtension = ".heights"

var tileExtensions = []string{".png", ".jpg", ".jpeg", ".webp", ".mvt", ".pbf", HeightsExtension, ""}

var errEmptyFolder = errors.New("it holds no z/x/y tiles of PNG, JPEG, WebP or MVT")

// Folder opens z/x/y tiles that declare nothing but what their metadata.json does.
func Folder(name string, files fs.FS) (*Pyramid, error) {
	p, err := openFolder(files, Source{})
	if err == nil {
		p.Name = name
	}
	return p, err
}

// openTemplateOnDisk takes tiles/{z}/{x}/{y}.png for the folder tiles.
func openTemplateOnDisk(source Source) (*Pyramid, error) {
	folder, rest, _ := strings.Cut(source.Location, "{z}")
	if strings.Contains(rest, "{-y}") {
		source.scheme = "tms"
	}
	return openFolder(os.DirFS(cmp.Or(folder, ".")), source)
}

func openFolder(files fs.FS, source Source) (*Pyramid, error) {
	found, err := listFolder(files)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	metadata, _ := fs.ReadFile(files, "metadata.json")
	if metadata != nil && json.Unmarshal(withoutBOM(metadata), &fields) != nil {
		return nil, errors.New("its metadata.json is not a JSON object")
	}
	own := declare(fields)
	// gdal2tiles leaves this beside rows that count from the south.
	if _, err := fs.Stat(files, "tilemapresource.xml"); err == nil {
		own.scheme = "tms"
	}
	fromSouth := cmp.Or(source.scheme, own.scheme) == "tms"

	p := &Pyramid{Edition: digest(found.edition, metadata)}
	if conversion, converted := fields["edition"].(string); converted {
		p.Edition = conversion
	}
	p.read = func(_ context.Context, tile globe.Address) ([]byte, error) {
		if fromSouth {
			tile = flipped(tile)
		}
		return found.read(tile)
	}
	for i := range found.deepest {
		if fromSouth {
			found.deepest[i] = flipped(found.deepest[i])
		}
	}
	p.list(found.deepest)
	p.FirstZoom, own.firstZoom, own.lastZoom = found.firstZoom, nil, nil
	if own.area != nil && own.area.IsGlobal() && !found.global {
		own.area = nil
	}
	p.adopt(own)
	return p, nil
}
