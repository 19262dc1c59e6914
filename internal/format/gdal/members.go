package gdal

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gnomon/internal/format/geotiff"
)

// Rasters names the files, folders and zips of one layer. CRS, if it is set, overrides their own.
type Rasters struct {
	Paths []string
	CRS   string
}

// PathError says which of a layer's paths is at fault.
type PathError struct {
	Path string
	Err  error
}

func (e *PathError) Error() string { return e.Err.Error() }

func (e *PathError) Unwrap() error { return e.Err }

// input is a file that may be a raster.
type input struct {
	// given is the path that the user gave, and member the name within it, if it is a folder or a zip.
	given, member string
	// file is the absolute path on disk, and dataset is GDAL's name for the raster.
	file, dataset string
	// doubtful says that its name does not tell whether it is a raster with a place.
	doubtful bool
}

func (i *input) name() string { return filepath.Join(i.given, i.member) }

func (i *input) blame(err error) error {
	if i.member != "" {
		err = fmt.Errorf("%s: %w", i.member, err)
	}
	return &PathError{i.given, err}
}

func namesEndingIn(extensions string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)\.(` + strings.ReplaceAll(extensions, " ", "|") + `)$`)
}

var (
	rasterName = namesEndingIn("tiff? gtiff? hgt asc img dem bil bsq bip flt jp2 xyz nc dt[012] vrt grd sdat rst bt")
	// A picture beside a raster is often its preview.
	previewName = namesEndingIn("png jpe?g webp gif bmp")
	sidecarName = namesEndingIn(`aux aux\.xml (tiff?|shp|img)\.xml ovr rrd msk prj qpj hdr wld tfw tiff?w [jp]gw j2w ` +
		`blw stx clr sgrd mgrd rdc dbf shx cpg sbn sbx qix qml qmd lyr md5 sha\d+ pdf html? md`)
	documentName = namesEndingIn("xml xsd json geojson shp gml km[lz] csv ini log db docx? xlsx? rtf la[sz]")
	noticeName   = regexp.MustCompile(`(?i)^(read.?me|licen[cs]e|copying)[^.]*(\.txt)?$`)
)

// IsSidecar reports whether a file only goes with the data, as a world file or a readme does.
func IsSidecar(name string) bool {
	return sidecarName.MatchString(name) || noticeName.MatchString(filepath.Base(name))
}

// inputs lists what the paths hold. It does not need GDAL.
func (r Rasters) inputs() (all []input, err error) {
	for _, given := range r.Paths {
		found, err := inputsOf(given)
		if err != nil {
			return nil, &PathError{given, err}
		}
		all = append(all, found...)
	}
	return all, nil
}

func inputsOf(given string) ([]input, error) {
	// This also keeps a name that starts with a dash from being taken for an option.
	file, err := filepath.Abs(given)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(given)
	if err != nil {
		return nil, err
	}
	whole := input{given: given, file: file, dataset: file}
	if info.IsDir() {
		return whole.inFolder()
	}
	return whole.unpacked()
}

func (i input) inFolder() (found []input, err error) {
	members, err := candidates(os.DirFS(i.file))
	if err != nil {
		return nil, err
	}
	// A VRT stands for the files that it is made of.
	inVRT := map[string]bool{}
	for _, member := range members {
		for _, file := range mosaicParts(filepath.Join(i.file, member)) {
			inVRT[file] = true
		}
	}
	for _, member := range members {
		file := filepath.Join(i.file, member)
		if inVRT[file] || geotiff.IsResult(file) {
			continue
		}
		within, err := input{i.given, member, file, file, isDoubtful(member)}.unpacked()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", member, err)
		}
		found = append(found, within...)
	}
	return found, nil
}

// unpacked returns the files of a zip, or else the file itself.
func (i input) unpacked() (found []input, err error) {
	switch strings.ToLower(filepath.Ext(i.file)) {
	case ".gz":
		i.dataset = "/vsigzip/" + i.file
	case ".zip":
		archive, err := zip.OpenReader(i.file)
		if err != nil {
			return nil, err
		}
		defer func() { _ = archive.Close() }()
		members, err := candidates(archive)
		for _, member := range members {
			dataset := "/vsizip/{" + i.file + "}/" + member
			if strings.EqualFold(path.Ext(member), ".zip") && !strings.HasSuffix(member, ".hgt.zip") {
				dataset = "/vsizip/{" + dataset + "}"
			}
			found = append(found, input{i.given, path.Join(i.member, member), i.file, dataset, isDoubtful(member)})
		}
		return found, err
	}
	return []input{i}, nil
}

func isDoubtful(name string) bool {
	name = strings.TrimSuffix(name, ".gz")
	return !rasterName.MatchString(name) && !strings.EqualFold(path.Ext(name), ".zip")
}

// candidates returns the files that are not known to be something other than a raster.
func candidates(files fs.FS) (names []string, err error) {
	rasterStems := map[string]bool{}
	err = walk(files, ".", 0, func(name string) {
		isGridPart := strings.EqualFold(path.Ext(name), ".adf") && !strings.EqualFold(path.Base(name), "hdr.adf")
		if !IsSidecar(name) && !documentName.MatchString(name) && !isGridPart {
			names = append(names, name)
		}
		if rasterName.MatchString(name) {
			rasterStems[stemOf(name)] = true
		}
	})
	return slices.DeleteFunc(names, func(name string) bool { return isDoubtful(name) && rasterStems[stemOf(name)] }), err
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// walk visits the files that are not hidden. Unlike fs.WalkDir, it follows links to folders.
func walk(files fs.FS, folder string, depth int, visit func(name string)) error {
	const maxDepth = 12
	if depth > maxDepth {
		return fmt.Errorf("%s is over %d folders deep", folder, maxDepth)
	}
	entries, err := fs.ReadDir(files, folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" {
			continue
		}
		info, err := fs.Stat(files, name)
		if err != nil {
			return err
		}
		if !info.IsDir() {
			visit(name)
		} else if err := walk(files, name, depth+1, visit); err != nil {
			return err
		}
	}
	return nil
}
