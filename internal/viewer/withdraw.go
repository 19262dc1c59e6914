package viewer

import (
	"slices"

	"gnomon/internal/model"
	"gnomon/internal/state"
)

// maxModelLists bounds the history of a viewer that is changed for long without loading.
const maxModelLists = 64

// modelHistory holds the lists of models that the state has had since one was last all loaded, the present one last.
// Out of view nothing loads, so a file may turn out to be bad many changes after the one that asked for it.
type modelHistory struct {
	lists [][]state.Model
	// shown says that some list has been all loaded.
	shown bool
}

func usesSource(models []state.Model, source model.Source) bool {
	return slices.ContainsFunc(models, func(m state.Model) bool { return m.Source() == source })
}

// note adds a list. One that only places the same files anew takes the place of the last.
func (h *modelHistory) note(models []state.Model) {
	sameFile := func(a, b state.Model) bool { return a.Source() == b.Source() }
	if last := len(h.lists) - 1; last >= 0 && slices.EqualFunc(h.lists[last], models, sameFile) {
		h.lists[last] = models
		return
	}
	if len(h.lists) == maxModelLists {
		h.lists = slices.Delete(h.lists, 1, 2)
	}
	h.lists = append(h.lists, models)
}

// restart forgets all but a list that there is no going back from.
func (h *modelHistory) restart(models []state.Model) {
	clear(h.lists)
	h.lists = append(h.lists[:0], models)
}

// withdraw takes a file out of the present list, which must use it, and returns the list that is left.
func (h *modelHistory) withdraw(source model.Source) []state.Model {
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
	var displaced []state.Model
	if first > 0 {
		displaced = withoutFilesOf(h.lists[first-1], h.lists[first])
	}
	for i := first; i <= last; i++ {
		kept := slices.DeleteFunc(slices.Clone(h.lists[i]), func(m state.Model) bool { return m.Source() == source })
		restored := withoutFilesOf(displaced, kept)
		restored = restored[:min(len(restored), state.MaxModels-len(kept))]
		h.lists[i] = append(restored, kept...)
	}
	return h.lists[last]
}

func withoutFilesOf(models, others []state.Model) []state.Model {
	return slices.DeleteFunc(slices.Clone(models), func(m state.Model) bool { return usesSource(others, m.Source()) })
}

// noteModels follows a change of the state's list. What a page sets before its first device is all one opening.
func (v *Viewer) noteModels() {
	if v.world == nil && !v.modelHistory.shown {
		v.modelHistory.restart(v.state.Models)
	} else {
		v.modelHistory.note(v.state.Models)
	}
}

// withdraw undoes the change that asked for a file that is no good.
func (v *Viewer) withdraw(source model.Source, reason error) {
	if !usesSource(v.state.Models, source) {
		return
	}
	next := v.state
	next.Models = v.modelHistory.withdraw(source)
	v.SetState(next)
	v.host.Problem(reason.Error())
}
