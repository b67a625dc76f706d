package value

// Size counts the choices, origins and facts that work on a value must go through.
func (v *Value) Size() int {
	size := len(v.Parts) + len(v.Taints)
	if v.Proof != nil {
		size += v.Proof.True.Facts.Size() + v.Proof.False.Facts.Size()
	}
	return size
}

// Size counts the facts.
func (f *Facts) Size() int {
	list, _ := f.parts()
	return len(list)
}
