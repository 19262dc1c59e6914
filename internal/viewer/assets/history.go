package assets

import (
	"slices"

	"gnomon/internal/state"
	"gnomon/scene"
)

// maxModelLists bounds the history of a viewer that is changed for long without loading.
const maxModelLists = 64

// history holds the lists of models that the state has had since one last loaded in full, with the present one last.
// Nothing loads while the page is out of view, so a file may turn out to be bad many changes after it was asked for.
type history struct {
	lists [][]scene.Model
	// shown says that some list has loaded in full.
	shown bool
}

func usesSource(models []scene.Model, source scene.ModelSource) bool {
	return slices.ContainsFunc(models, func(m scene.Model) bool { return m.Source() == source })
}

// note adds a list. A list that only moves the same files replaces the last.
func (h *history) note(models []scene.Model) {
	sameFile := func(a, b scene.Model) bool { return a.Source() == b.Source() }
	if last := len(h.lists) - 1; last >= 0 && slices.EqualFunc(h.lists[last], models, sameFile) {
		h.lists[last] = models
		return
	}
	if len(h.lists) == maxModelLists {
		h.lists = slices.Delete(h.lists, 1, 2)
	}
	h.lists = append(h.lists, models)
}

// restart forgets the earlier lists, once no withdrawal can go back to them.
func (h *history) restart(models []scene.Model) {
	clear(h.lists)
	h.lists = append(h.lists[:0], models)
}

// withdraw takes a file out of the present list, which must use it, and returns the list that is left.
func (h *history) withdraw(source scene.ModelSource) []scene.Model {
	last := len(h.lists) - 1
	first := last
	for first > 0 && usesSource(h.lists[first-1], source) {
		first--
	}
	if first > 0 && first == last && h.shown {
		h.lists = h.lists[:last]
		return h.lists[last-1]
	}
	// Later changes have built on the bad one. They stay, and the files that it pushed out come back.
	var displaced []scene.Model
	if first > 0 {
		displaced = withoutFilesOf(h.lists[first-1], h.lists[first])
	}
	for i := first; i <= last; i++ {
		kept := slices.DeleteFunc(slices.Clone(h.lists[i]), func(m scene.Model) bool { return m.Source() == source })
		restored := withoutFilesOf(displaced, kept)
		restored = restored[:min(len(restored), state.MaxModels-len(kept))]
		h.lists[i] = append(restored, kept...)
	}
	return h.lists[last]
}

func withoutFilesOf(models, others []scene.Model) []scene.Model {
	return slices.DeleteFunc(slices.Clone(models), func(m scene.Model) bool { return usesSource(others, m.Source()) })
}

// uses reports whether the present list has a file.
func (h *history) uses(source scene.ModelSource) bool {
	return usesSource(h.lists[len(h.lists)-1], source)
}
