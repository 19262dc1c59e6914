package scenefile

import (
	"path"
	"slices"
	"strings"
)

// Locate finds a file among some paths, for the file at `from` that names it. Files that were
// picked together lose their folders, and Windows ignores case, so a name alone will do. Of
// several with that name the nearest is meant, and two that are equally near are no answer.
func Locate(paths []string, from, wanted string) (found string, ok bool) {
	wanted = path.Clean(wanted)
	if slices.Contains(paths, wanted) {
		return wanted, true
	}
	var best []int
	for _, candidate := range paths {
		if !strings.EqualFold(path.Base(candidate), path.Base(wanted)) {
			continue
		}
		score := nearness(candidate, from, wanted)
		switch slices.Compare(score, best) {
		case 1:
			best = score
			found, ok = candidate, true
		case 0:
			found, ok = "", false
		}
	}
	return found, ok
}

// nearness ranks by the folders shared with the naming file, then by how much of the
// wanted path's end is there, and then by lying beside the naming file.
func nearness(candidate, from, wanted string) []int {
	parts := strings.Split(candidate, "/")
	sharedFolders := sharedStart(parts, strings.Split(from, "/"))
	wantedParts := strings.Split(wanted, "/")
	slices.Reverse(parts)
	slices.Reverse(wantedParts)
	beside := 0
	if path.Dir(candidate) == path.Dir(from) {
		beside = 1
	}
	return []int{sharedFolders, sharedStart(parts, wantedParts), beside}
}

func sharedStart(a, b []string) int {
	count := 0
	for count < min(len(a), len(b)) && strings.EqualFold(a[count], b[count]) {
		count++
	}
	return count
}
