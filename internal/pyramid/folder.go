package pyramid

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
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
		return readTile(files, tile, found.extensions)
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

func readTile(files fs.FS, tile globe.Address, extensions []string) ([]byte, error) {
	for _, extension := range extensions {
		file, err := files.Open(tile.String() + extension)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		data, err := readBounded(file)
		return data, errors.Join(err, file.Close())
	}
	return nil, nil
}

// listing is what a folder holds.
type listing struct {
	deepest    []globe.Address
	extensions []string
	// firstZoom starts the unbroken run of zooms that ends with the deepest.
	firstZoom int
	global    bool
	edition   string
}

func listFolder(files fs.FS) (found listing, err error) {
	zooms, err := numbered(files, ".")
	if err != nil {
		return found, err
	}
	// Reading this much tells one edition from another; past it, sizes must do.
	leftBytes := int64(32 << 20)
	for _, z := range slices.Backward(zooms) {
		if found.deepest != nil {
			if z.number == found.firstZoom-1 {
				found.firstZoom--
			}
			if z.number == 2 {
				rows, _ := fs.Glob(files, "2/*/*")
				found.global = len(rows) >= 8
			}
			continue
		}
		columns, _ := numbered(files, z.Name()) // what is not a folder holds no tiles
		for _, x := range columns {
			rows, _ := numbered(files, path.Join(z.Name(), x.Name()))
			for _, y := range rows {
				tile, name, extension := globe.Address{Z: z.number, X: x.number, Y: y.number}, path.Join(z.Name(), x.Name(), y.Name()), path.Ext(y.Name())
				info, err := y.Info()
				if err != nil || !slices.Contains(tileExtensions, strings.ToLower(extension)) {
					continue
				}
				if !tile.Valid() || tile.Z > DeepestZoom {
					return found, fmt.Errorf("%s is not a z/x/y tile of zoom 0 to %d", name, DeepestZoom)
				}
				if !slices.Contains(found.extensions, extension) {
					found.extensions = append(found.extensions, extension)
				}
				var data []byte
				if leftBytes -= info.Size(); leftBytes > 0 {
					data, _ = fs.ReadFile(files, name)
				}
				found.deepest, found.firstZoom, found.edition = append(found.deepest, tile), tile.Z, digest(found.edition, name, info.Size(), data)
			}
		}
	}
	if found.deepest == nil {
		return found, errEmptyFolder
	}
	return found, nil
}

type numberedEntry struct {
	fs.DirEntry
	number int
}

// numbered returns, in order, the entries of a directory whose names are numbers but for an extension.
func numbered(files fs.FS, directory string) (found []numberedEntry, err error) {
	entries, err := fs.ReadDir(files, directory)
	for _, entry := range entries {
		if number, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), path.Ext(entry.Name()))); err == nil {
			found = append(found, numberedEntry{entry, number})
		}
	}
	slices.SortFunc(found, func(a, b numberedEntry) int { return cmp.Compare(a.number, b.number) })
	return found, err
}
