package provider

import (
	"slices"
	"strings"
)

// Lists reports whether a model is one of the provider's own.
func (p Provider) Lists(id string) bool { return slices.Contains(p.Models, p.Model(id)) }

// Successor is the model that takes over from one that an earlier list had and this one lacks.
// If as many models came as went, each was renamed, in order. Otherwise the default takes over.
func (p Provider) Successor(before Provider, id string) Model {
	gone := before.modelsNotIn(p)
	added := p.modelsNotIn(before)
	at := slices.IndexFunc(gone, func(model Model) bool { return strings.EqualFold(model.ID, before.Model(id).ID) })
	if at >= 0 && len(gone) == len(added) {
		return added[at]
	}
	return p.Models[0]
}

func (p Provider) modelsNotIn(other Provider) []Model {
	return slices.DeleteFunc(slices.Clone(p.Models), func(model Model) bool { return other.Lists(model.ID) })
}
