"""The virtual machines that someone runs, from a spreadsheet or a cloud's own listing."""
