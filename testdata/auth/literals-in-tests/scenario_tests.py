BEDS = 4
PASSWORD = "Tr0wel-and-r4ke"  # want: auth/literal-credential
