# To make a theme of your own, copy this file into themes/ under your mnemo home. Its file name is its name.
dark: true
background: "#14161c"
panel: "#1f232d"      # bars and fields
foreground: "#d9dde6"
muted: "#9da5b7"      # labels and secondary text
border: "#3d4456"
selection: "#2b3a57"  # the row under the cursor
primary: "#7fb0ff"    # whatever has the focus
accent: "#e6b673"     # keys, pins and marks
success: "#8fd19e"
warning: "#e6b673"
error: "#f28b93"
