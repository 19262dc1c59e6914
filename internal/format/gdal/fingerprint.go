package gdal

import (
	"encoding/xml"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const pamSuffix = ".aux.xml"

// sidecarSuffixes are added to the name of a file of any format, with or without its extension.
var sidecarSuffixes = []string{pamSuffix, ".aux", ".prj", ".wld", ".hdr", ".msk", ".tab", ".map", ".clr", "-wal"}

// companionSuffixes lists, by extension, the other files of the formats that consist of several.
var companionSuffixes = map[string][]string{
	".shp":  {".shx", ".dbf", ".cpg"},
	".shx":  {".shp", ".dbf", ".cpg"},
	".dbf":  {".shp", ".shx", ".cpg"},
	".tab":  {".dat", ".dbf", ".id"},
	".mif":  {".mid"},
	".mid":  {".mif"},
	".csv":  {".csvt"},
	".gml":  {".gfs", ".xsd"},
	".xml":  {".gfs", ".xsd", ".img"},
	".img":  {".ige", ".lbl"},
	".lbl":  {".img"},
	".ers":  {""},
	".sdat": {".sgrd"},
	".sgrd": {".sdat"},
	".rst":  {".rdc", ".ref", ".smp"},
	".grd":  {".gri"},
	".mpr":  {".mp#", ".grf", ".csy"},
	".mrf":  {".idx", ".ppg", ".pjg", ".pzp", ".ptf", ".til", ".lrc"},
}

// fingerprint returns a text that changes when any of some files or folders does, or a sidecar that GDAL reads with
// them, such as a .dbf or a .prj.
func fingerprint(paths []string) (string, error) {
	f := fingerprinter{seen: map[string]bool{}, listings: map[string]map[string][]string{}}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return "", err
		}
		f.add(path)
	}
	slices.Sort(f.lines)
	return strings.Join(slices.Compact(f.lines), ""), nil
}

type fingerprinter struct {
	lines []string
	seen  map[string]bool
	// listings caches the paths in each folder, by their names in lower case.
	listings map[string]map[string][]string
}

func (f *fingerprinter) add(path string) {
	info, err := os.Stat(path)
	if err != nil || f.seen[path] {
		return
	}
	f.seen[path] = true
	switch {
	case info.IsDir():
		f.addFolder(path)
	case hasExtension(path, ".adf"): // any file of an Esri grid stands for its folder
		f.addFolder(filepath.Dir(path))
	default:
		f.addFiles(path)
	}
	for _, name := range sidecarNames(filepath.Base(path)) {
		f.addFiles(f.list(filepath.Dir(path))[name]...)
	}
	for _, part := range vrtSources(path) {
		f.add(part)
	}
}

// addFolder skips the locks, overviews and indexes that a GIS writes when it only views the data.
func (f *fingerprinter) addFolder(folder string) {
	for name, paths := range f.list(folder) {
		if !slices.Contains([]string{".lock", ".ovr", ".qix"}, filepath.Ext(name)) {
			f.addFiles(paths...)
		}
	}
}

func (f *fingerprinter) list(folder string) map[string][]string {
	if f.listings[folder] == nil {
		f.listings[folder] = map[string][]string{}
		entries, _ := os.ReadDir(folder) // GDAL finds no sidecars in an unreadable folder either
		for _, entry := range entries {
			name := strings.ToLower(entry.Name())
			f.listings[folder][name] = append(f.listings[folder][name], filepath.Join(folder, entry.Name()))
		}
	}
	return f.listings[folder]
}

func (f *fingerprinter) addFiles(paths ...string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() && info.Size() > 0 {
			f.lines = append(f.lines, fileFingerprint(path, info))
		}
	}
}

// sidecarNames returns the possible names of a file's sidecars, in lower case.
func sidecarNames(name string) (names []string) {
	name = strings.ToLower(name)
	extension := filepath.Ext(name)
	suffixes := slices.Concat(sidecarSuffixes, companionSuffixes[extension])
	if len(extension) > 2 { // the world files of a .tif are .tifw and .tfw
		suffixes = append(suffixes, extension+"w", extension[:2]+extension[len(extension)-1:]+"w")
	}
	for _, suffix := range suffixes {
		names = append(names, name+suffix, strings.TrimSuffix(name, extension)+suffix)
	}
	return names
}

// fileFingerprint uses a file's size and time, but the contents of an .aux.xml. That may hold a CRS, a no-data value or
// a scale, which matter, and statistics saved by a viewer, which do not. One with only statistics counts as absent.
func fileFingerprint(path string, info fs.FileInfo) string {
	if strings.HasSuffix(strings.ToLower(path), pamSuffix) {
		var root pamElement
		text, err := os.ReadFile(path)
		if err == nil && xml.Unmarshal(text, &root) == nil {
			return root.settings(path)
		}
	}
	return fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
}

// pamElement is any element of an .aux.xml, GDAL's persistent auxiliary metadata.
type pamElement struct {
	XMLName    xml.Name
	Attributes []xml.Attr   `xml:",any,attr"`
	Text       string       `xml:",chardata"`
	Children   []pamElement `xml:",any"`
}

// settings returns a line for each value under the element that may affect a conversion.
func (e *pamElement) settings(parent string) string {
	isDerived := func(a xml.Attr) bool { return derivedMetadata.MatchString(a.Value) }
	if e.XMLName.Local == "Histograms" || slices.ContainsFunc(e.Attributes, isDerived) {
		return "" // GDAL computed it from the raster itself
	}
	own := fmt.Sprint(parent, "/", e.XMLName.Local, e.Attributes)
	isContainer := slices.Contains([]string{"PAMDataset", "PAMRasterBand", "Metadata"}, e.XMLName.Local)
	if len(e.Children) == 0 && !isContainer {
		return own + strings.TrimSpace(e.Text) + "\n"
	}
	var lines strings.Builder
	for _, child := range e.Children {
		lines.WriteString(child.settings(own))
	}
	return lines.String()
}

// derivedMetadata matches the keys and domains that GDAL copies from a file when it saves statistics.
var derivedMetadata = regexp.MustCompile(`^(STATISTICS_.*|IMAGE_STRUCTURE|ENVI|AREA_OR_POINT|Band_\d+)$`)
