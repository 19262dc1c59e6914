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

// sidecarSuffixes may follow the name of any file, with its extension or without.
var sidecarSuffixes = []string{pamSuffix, ".aux", ".prj", ".wld", ".hdr", ".msk", ".tab", ".map", ".clr", "-wal"}

// companionSuffixes has the other files of the formats that have several.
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

// stateOf describes some files and folders, and the sidecars that GDAL reads with them, such as a .dbf or a .prj.
func stateOf(paths []string) (string, error) {
	d := describer{seen: map[string]bool{}, listings: map[string]map[string][]string{}}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return "", err
		}
		d.add(path)
	}
	slices.Sort(d.lines)
	return strings.Join(slices.Compact(d.lines), ""), nil
}

type describer struct {
	lines []string
	seen  map[string]bool
	// listings has each folder's paths, by their names in lower case.
	listings map[string]map[string][]string
}

func (d *describer) add(path string) {
	info, err := os.Stat(path)
	if err != nil || d.seen[path] {
		return
	}
	d.seen[path] = true
	switch {
	case info.IsDir():
		d.addFolder(path)
	case strings.EqualFold(filepath.Ext(path), ".adf"): // any file of an Esri grid stands for its folder
		d.addFolder(filepath.Dir(path))
	default:
		d.describe(path)
	}
	for _, name := range sidecarNames(filepath.Base(path)) {
		for _, sidecar := range d.list(filepath.Dir(path))[name] {
			d.describe(sidecar)
		}
	}
	for _, part := range mosaicParts(path) {
		d.add(part)
	}
}

// addFolder leaves out the locks and overviews that a GIS makes when it only looks.
func (d *describer) addFolder(folder string) {
	for name, paths := range d.list(folder) {
		if !slices.Contains([]string{".lock", ".ovr", ".qix"}, filepath.Ext(name)) {
			for _, path := range paths {
				d.describe(path)
			}
		}
	}
}

func (d *describer) list(folder string) map[string][]string {
	if d.listings[folder] == nil {
		d.listings[folder] = map[string][]string{}
		entries, _ := os.ReadDir(folder) // one that cannot be listed shows GDAL no sidecars either
		for _, entry := range entries {
			name := strings.ToLower(entry.Name())
			d.listings[folder][name] = append(d.listings[folder][name], filepath.Join(folder, entry.Name()))
		}
	}
	return d.listings[folder]
}

func (d *describer) describe(path string) {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() && info.Size() > 0 {
		d.lines = append(d.lines, fileState(path, info))
	}
}

// sidecarNames returns them in lower case.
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

// fileState goes by what an .aux.xml says, since it holds a CRS, a no-data value or a scale as
// well as the statistics that viewers leave there. With statistics alone it is as if absent.
func fileState(path string, info fs.FileInfo) string {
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

// settings returns a line for each value under an element that may bear on a conversion.
func (e *pamElement) settings(parent string) string {
	if e.isDerived() {
		return ""
	}
	own := fmt.Sprint(parent, "/", e.XMLName.Local, e.Attributes)
	var lines strings.Builder
	isContainer := slices.Contains([]string{"PAMDataset", "PAMRasterBand", "Metadata"}, e.XMLName.Local)
	if len(e.Children) == 0 && !isContainer {
		lines.WriteString(own + strings.TrimSpace(e.Text) + "\n")
	}
	for _, child := range e.Children {
		lines.WriteString(child.settings(own))
	}
	return lines.String()
}

// derivedMetadata matches the keys and domains that GDAL copies from a file when it saves statistics.
var derivedMetadata = regexp.MustCompile(`^(STATISTICS_.*|IMAGE_STRUCTURE|ENVI|AREA_OR_POINT|Band_\d+)$`)

// isDerived reports whether GDAL worked the element out from the file itself.
func (e *pamElement) isDerived() bool {
	return e.XMLName.Local == "Histograms" || slices.ContainsFunc(e.Attributes, func(a xml.Attr) bool {
		return derivedMetadata.MatchString(a.Value)
	})
}
