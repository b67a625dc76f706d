package value

// Heft counts the choices, origins and facts that work on a value must go through.
func (v *Value) Heft() int {
	heft := len(v.Parts) + len(v.Taints)
	if v.Proof != nil {
		heft += v.Proof.True.Facts.Heft() + v.Proof.False.Facts.Heft()
	}
	return heft
}

// Heft counts the facts.
func (f *Facts) Heft() int {
	list, _ := f.parts()
	return len(list)
}
