package scenefile

import (
	"path"
	"slices"
	"strings"
)

// Locate finds the file that the file at `from` refers to as `wanted`, among some paths. Files that were picked
// together lose their folders, and Windows ignores case, so a matching name is enough. If several have that name,
// it takes the nearest. It fails if two are equally near.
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

// nearness is a sort key: the number of folders shared with the referring file, then the number of
// trailing parts of the wanted path that match, then whether it is in the referring file's own folder.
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
